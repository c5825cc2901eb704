//! How package managers and configure steps list what a build was made with, for comparing two builds.

use crate::rules::{Format, Item, listing};

macro_rules! rpm_architecture {
    () => {
        "(x86_64|noarch|aarch64|i686|ppc64le|s390x|armv7hl|riscv64)"
    };
}

pub static FORMAT: Format = Format {
    rules: &[
        listing(
            Item::Package,
            r"Setting up (?<name>[^\s:]+)(:\S+)? \((?<value>[^)\s]+)\)",
            "Setting up libfrob1:amd64 (1.2-3) ...",
        ),
        listing(Item::AllPackages, r"Package versions: (?<list>.+)", "Package versions: frob_1.2-3 wibble_4-1"),
        listing(
            Item::Package,
            r"\[\d+/\d+\] (cumulate|installing|keeping) (?<name>\S+)-(?<value>[^-\s]+-[^-\s]+)$",
            "[3/90] installing frob-1.2-3.1",
        ),
        listing(
            Item::Package,
            concat!(
                r" +(Installing|Upgrading|Updating) *: (\d+:)?(?<name>\S+)-(0:)?(?<value>[^-\s]+-[^-\s]+)\.",
                rpm_architecture!(),
                r" "
            ),
            "  Installing : frob-1.2-3.fc43.x86_64   3/90",
        ),
        listing(
            Item::Package,
            concat!(r" ?(?<name>[\w.+-]+) +", rpm_architecture!(), r" +(0:)?(?<value>\d\S*-\S+) +\S"),
            " frob   x86_64   1.2-3.fc43   fedora   40 k",
        ),
        listing(
            Item::Package,
            concat!(r"(?<name>[\w.+-]+)-(?<value>\d[^-\s]*-[^-\s]+)\.", rpm_architecture!(), r"( \d|$)"),
            "frob-1.2-3.fc43.noarch",
        ),
        listing(
            Item::Package,
            r">>> (?<name>[a-z0-9]\S*) (?<value>\S+) (Extracting|Configuring|Building|Syncing)",
            ">>> frob 1.2 Building",
        ),
        listing(
            Item::Package,
            r"NOTE: recipe (?<name>\S+)-(?<value>[^-\s]+-r[\d.]+): task \w+: Started",
            "NOTE: recipe frob-1.2-r0: task do_compile: Started",
        ),
        listing(
            Item::Package,
            r">>> Emerging (binary )?\(\d+ of \d+\) (?<name>\S+?)-(?<value>\d[^\s:]*)",
            ">>> Emerging (1 of 2) dev-libs/frob-1.2::gentoo",
        ),
        listing(
            Item::Package,
            r"\( *\d+/\d+\) Installing (?<name>\S+) \((?<value>\S+)\)",
            "(1/9) Installing frob (1.2-r0)",
        ),
        listing(Item::Packages, r" *Successfully installed (?<list>.+)", "Successfully installed frob-1.2 wibble-4.0"),
        listing(
            Item::Package,
            r" *Requirement already satisfied: (?<name>[\w.-]+)\S* in .* \((?<value>\d[^)\s]*)\)$",
            "Requirement already satisfied: frob>=1 in ./venv (1.2)",
        ),
        listing(
            Item::Library,
            r" *(Compiling|Checking|Downloaded) (?<name>[\w-]+) v(?<value>\d\S*)( \(https?:|$)",
            "   Compiling frob v1.2.0",
        ),
        listing(
            Item::Library,
            r"go: downloading (?<name>\S+) v(?<value>\d\S*)",
            "go: downloading example.org/frob v1.2.0",
        ),
        listing(
            Item::Library,
            r"(\[INFO\] )?Downloaded( from [\w.-]+)?: \S+/(?<name>[^/\s]+)/(?<value>\d[^/\s]*)/[^/\s]+\.jar ",
            "Downloaded from central: https://example.org/org/frob/1.2/frob-1.2.jar (4 kB at 2 MB/s)",
        ),
        listing(
            Item::Variable,
            concat!(
                r"(\++ |\$ | {0,2})(export |declare -x )?(?<name>[A-Z][A-Z0-9_]+)( +)?= ?",
                r"(?<value>'[^']*'|\x22[^\x22]*\x22|\S*( -\S+| \w+=\S+)*)$"
            ),
            "+ CFLAGS='-O2 -g'",
        ),
        listing(
            Item::Variable,
            r"(?<name>DEB_BUILD_(OPTIONS|PROFILES))=(?<value>.*)$",
            "DEB_BUILD_OPTIONS=nocheck nodoc",
        ),
        listing(Item::Check, r"(?<name>checking .+?)\.\.\. (\(cached\) )?(?<value>.+)$", "checking for frob... yes"),
        listing(
            Item::Check,
            r"-- (?<name>Check for working \w+ compiler): (?<value>\S+)",
            "-- Check for working C compiler: /usr/bin/cc - skipped",
        ),
        listing(
            Item::Check,
            r"-- (?<name>(Looking for|Performing Test|Check|Detecting) .+) - (?<value>.+)$",
            "-- Looking for frob.h - found",
        ),
        listing(
            Item::Check,
            r"-- (?<name>The \w+ compiler identification) is (?<value>.+)$",
            "-- The C compiler identification is GNU 14.2.0",
        ),
        listing(
            Item::Found,
            r"-- +Found (?<name>[\w.+-]+)[:,]? .*[Vv]ersion \x22?(?<value>\d[\w.]*)",
            "-- Found frob, version 1.2",
        ),
        listing(Item::Found, r"-- Found (?<name>[\w.+-]+)(: (?<value>/\S+))?", "-- Found Frob: /usr/lib/libfrob.so"),
        listing(
            Item::NotFound,
            r"-- Could NOT find (?<name>[\w.+-]+)",
            "-- Could NOT find Frob (missing: FROB_LIBRARY)",
        ),
        listing(Item::NotFound, r"-- +No package '(?<name>[^']+)' found", "--   No package 'frob' found"),
        listing(
            Item::NotFound,
            r"-- +Package '(?<name>[^']+)'(, required by '[^']+',)? not found",
            "--   Package 'frob', required by 'virtual:world', not found",
        ),
        listing(
            Item::Check,
            concat!(
                r"(?<name>(Run-time dependency|Build-time dependency|Dependency|Program|Library|Checking|Has header",
                r"|Header|Compiler for|Check usable|Found) .+?)( found)? ?: (?<value>(YES|NO)( \(/[^)]+\)| \d\S*)*)"
            ),
            "Run-time dependency frob found: YES 1.2",
        ),
        listing(
            Item::Check,
            r"(?<name>(Checking for (size|alignment) of|Fetching value of define) \x22[^\x22]+\x22).* ?: (?<value>\S+)",
            "Checking for size of \"long\" : 8",
        ),
        listing(
            Item::Check,
            r"(?<name>(C|C\+\+|Fortran|Rust) compiler for the host machine): [^(]+ \((?<value>\S+ [\d.]+)",
            "C compiler for the host machine: cc (gcc 14.2.0)",
        ),
        listing(
            Item::Check,
            r"(?<name>(C|C\+\+) linker for the host machine): .* (?<value>\S+ \d\S*)$",
            "C linker for the host machine: cc ld.bfd 2.44",
        ),
    ],
    ..Format::TOOL
};

/// What distributions put before a project's own name.
pub const NAME_PREFIXES: &[&str] = &["python3-", "python-", "perl-", "ruby-", "rubygem-", "node-", "lib"];

/// What they put after it, besides versions.
pub const NAME_SUFFIXES: &str =
    "dev devel bin base common data libs perl build c++ minimal native cross go jdk jre openjdk headless";

/// The words of a configure check after which its subject stands.
pub const CHECK_OPENERS: &str =
    "for in of whether find Test dependency Dependency Program Library header Header file function define Found";

/// The folders in which each run gets a place of its own.
pub const SCRATCH_FOLDERS: &[&str] =
    &["/tmp/", "/var/tmp/", "/var/folders/", "/run/", "/var/run/", "/build/", "/builddir/", "/builds/"];

/// Words in the names of variables that each run sets anew.
pub const PER_RUN_WORDS: &str = "PID PPID BASHPID SESSION INVOCATION RANDOM SECONDS ID UUID TIME TIMESTAMP DATETIME DATE \
    HOSTNAME PWD OLDPWD TMP TMPDIR SSH SUDO JOURNAL NUMBER ATTEMPT";

/// The name and value in a line of the `env:` list that GitHub Actions quotes before a step.
pub fn step_variable(message: &str) -> Option<(&str, &str)> {
    let (name, value) = message.strip_prefix("  ")?.split_once(": ")?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    let is_label = ["", "ERROR", "WARNING", "NOTE", "INFO", "DEBUG", "FAIL", "FAILED", "PASS", "SKIP"].contains(&name);
    (is_name && !is_label).then(|| (name, value.trim_end()))
}

/// Whether a configure check's answer is that something is missing or does not work.
pub fn is_refusal(answer: &str) -> bool {
    ["no", "NO", "not found", "Failed", "failed"].contains(&answer)
}

/// Whether a package holds what other builds compile against.
pub fn is_for_development(package: &str) -> bool {
    package.ends_with("-dev") || package.ends_with("-devel")
}

/// The name of a package without Buildroot's mark for one that runs on the build machine.
pub fn without_host_mark(package: &str) -> &str {
    package.trim_start_matches("host-")
}

/// sbuild and pbuilder install a build's dependencies through a package that they make up.
pub fn is_made_up(package: &str) -> bool {
    package.ends_with("-dummy")
}
