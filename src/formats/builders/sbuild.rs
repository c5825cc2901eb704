//! sbuild: boxed sections, underlined subsections, and a Summary with the verdict.

use crate::rules::{Format, Kind, Role, line};

pub static FORMAT: Format = Format {
    name: "sbuild",
    rules: &[
        line(r"sbuild \(Debian sbuild\) ", "sbuild (Debian sbuild) 0.89.3 (28 December 2025) on builder")
            .starts()
            .opens(&["Start"]),
        line(
            r"(\+[-=]{70,}\+|(╔|╚|┌|└)(═|─){8}\S*)$",
            "+------------------------------------------------------------------------------+",
        )
        .shared()
        .is(Role::Border),
        line(
            concat!(
                r"(\||║) (?<package>[a-z0-9][\w.+-]+) (?<version>\d\S*) \((?<arch>[\w-]+)\) +",
                r"(?<time>(\w{3}, )?\d+ \w{3} \d{4} [\d:]+( [+-]\d{4})?) (\||║)$"
            ),
            "| frob 1.2-3 (arm64)                           Tue, 03 Mar 2026 10:00:00 +0000 |",
        )
        .under_border()
        .is(Role::Heading),
        line(
            concat!(
                r"(\||│) (?<name>Cleanup|Summary|Post Build( Chroot)?|(Post Build|Build|Chroot) (Failed",
                r"|Cleanup) Commands) +((?<time>\w{3}, \d+ \w{3} \d{4} [\d:]+ [+-]\d{4}) )?(\||│)$"
            ),
            "| Summary                                                                      |",
        )
        .under_border()
        .opens(&["$name"])
        .aside(),
        line(
            concat!(
                r"(\||│) (?<name>Update chroot|Fetch source files|Install [\w.+ -]+ dependencies( \([\w -]+\))?",
                r"|Check architectures|Build environment|Build|Changes|Buildinfo|Package contents",
                r"|[A-Z][\w ]+ Commands) +((?<time>\w{3}, \d+ \w{3} \d{4} [\d:]+ [+-]\d{4}) )?(\||│)$"
            ),
            "| Build                                        Tue, 03 Mar 2026 10:00:09 +0000 |",
        )
        .under_border()
        .opens(&["$name"]),
        // Builds print boxed tables of their own, but not with sbuild's date.
        line(
            r"\| (?<name>[A-Z][\w ()-]*?) +(?<time>\w{3}, \d+ \w{3} \d{4} [\d:]+ [+-]\d{4}) \|$",
            "| Unpack chroot                                Tue, 03 Mar 2026 10:00:01 +0000 |",
        )
        .once_known()
        .under_border()
        .opens(&["$name"]),
        line(r"(?<name>Unpack source|Check dis[ck] space|User Environment)$", "Unpack source")
            .inside("Build")
            .opens(&["*", "$name"]),
        line(r"Command: dpkg-buildpackage ", "Command: dpkg-buildpackage -us -uc -b").once_known().is(Role::Command),
        line(r"dpkg-buildpackage -{17}$", "dpkg-buildpackage -----------------")
            .inside("Build")
            .opens(&["*", "dpkg-buildpackage"]),
        line(r"dpkg-buildpackage$", "dpkg-buildpackage")
            .inside("Build")
            .opens(&["*", "dpkg-buildpackage"])
            .also_mid_line(),
        line(r"Build finished at (?<time>\S+)", "Build finished at 2026-03-03T10:05:00Z")
            .opens(&["*", "Finished"])
            .aside(),
        line(r"(?<name>lintian|piuparts|autopkgtest)$", "lintian")
            .inside("Post Build")
            .opens(&["*", "$name"])
            .also_mid_line(),
        line(r"(?<name>lintian|piuparts|autopkgtest)$", "piuparts")
            .inside("Package contents")
            .opens(&["$name"])
            .also_mid_line(),
        // Only the Summary says whether this fails the build.
        line(r"E: (Lintian|Piuparts|Autopkgtest) run failed", "E: Lintian run failed (policy violation)")
            .is(Role::Consequence),
        line(r"Distribution: (?<distribution>\S+)$", "Distribution: unstable").inside("Start"),
        line(r"E: Build killed with signal", "E: Build killed with signal TERM after 150 minutes of inactivity")
            .fails()
            .error(Kind::Timeout),
        line(
            concat!(
                r"E: (Build failure \(dpkg-buildpackage died\)|Package (installation failed",
                r"|build dependencies not satisfied)|apt-get \w+ failed)"
            ),
            "E: Build failure (dpkg-buildpackage died)",
        )
        .fails(),
        line(r"apt-get failed\.$", "apt-get failed.").fails().kind(Kind::Dependency),
        line(
            r"E: (Disk space is probably not sufficient|dsc: \S+ not in arch list)",
            "E: Disk space is probably not sufficient for building.",
        )
        .fails()
        .error(Kind::Other),
        line(r"Status: successful$", "Status: successful").inside("Summary").passes(),
        line(r"Status: (attempted|failed|given-back)$", "Status: attempted").inside("Summary").fails(),
        line(r"Finished at (?<time>\S+)$", "Finished at 2026-03-03T10:05:09Z").inside("Summary"),
        line(r"Build-Time: (?<seconds>[1-9]\d*)$", "Build-Time: 58").inside("Summary").times("Build$"),
        line(r"Install-Time: (?<seconds>[1-9]\d*)$", "Install-Time: 9").inside("Summary").times("Install .*build dep"),
        line(r"Build needed (?<total>\d+:\d\d:\d\d)", "Build needed 00:05:00, 1234k disk space"),
        line(
            concat!(
                r"((Machine|Host|Build) Architecture|Build (Type|Profiles)|(Source[ -])?Version",
                r"|(Build|Install|Package)-Time|(Build-)?Space|Package|Job|Fail-Stage",
                r"|(Merged |Filtered )?Build-Depends|(Toolchain p|P)ackage versions): "
            ),
            "Build-Time: 58",
        )
        .once_known(),
        line(
            r"I: (NOTICE: Log filtering|Built successfully)",
            "I: NOTICE: Log filtering will replace 'build/frob' with '<<BUILDDIR>>'",
        )
        .is(Role::Routine),
    ],
    ..Format::BUILDER
};
