//! GNU make, in any language, and the short lines of kbuild and automake's silent rules.

use crate::rules::{Activity, Format, Head, Kind, Reach, Role, clause, line};

/// What make says after its name. In French a space comes before the colon.
macro_rules! said {
    ($($pattern:literal),+) => {
        concat!(r"(g|mingw32-)?make(\.exe)?(\[\d+\])? ?: ", $($pattern),+)
    };
}

/// The same, for a verdict, which keeps how deeply make has called itself.
macro_rules! reported {
    ($($pattern:literal),+) => {
        concat!(r"(g|mingw32-)?make(\.exe)?(?<depth>(\[\d+\])?) ?: ", $($pattern),+)
    };
}

pub static FORMAT: Format = Format {
    name: "make",
    rules: &[
        line(
            reported!(r"(\*\*\* )?\[[^\]]*\] \S+ \d+ \([^c][^)]*\)$"),
            "make[1]: [Makefile:4: clean] Error 1 (ignored)",
        )
        .excuses(Reach::Lines(8)),
        // Scripts clean a tree that may not be configured yet, and mostly ignore this.
        line(
            said!(r"\*\*\* No rule to make target .(dist|real|maintainer-)?clean.\."),
            "make: *** No rule to make target 'distclean'.  Stop.",
        )
        .hint(Kind::Other),
        line(reported!(r"\*\*\* \[[^\]]*\] (Killed|Error 137)"), "make: *** [Makefile:9: frob.o] Killed")
            .fails()
            .likely_error(Kind::Resource),
        line(
            reported!(r"\*\*\* \[[^\]]*\] (Segmentation fault|Aborted", r"|Illegal instruction|Bus error)"),
            "make: *** [Makefile:9: gen.c] Segmentation fault",
        )
        .fails()
        .likely_error(Kind::Crash),
        line(
            reported!(r"\*\*\* \[(\S+:\d+ ?: )?(?<target>[^\]]*)\] \S+( \d+)?"),
            "make[2]: *** [Makefile:9: frob.o] Error 1",
        )
        .fails(),
        line(
            said!(r"\*\*\* (Waiting for unfinished jobs|Deleting ", r"|\S+( \S+){0,9}(\.\.\.|…)$)"),
            "make: *** Waiting for unfinished jobs....",
        )
        .is(Role::Routine),
        line(reported!(r"\*\*\* "), "make: *** No rule to make target 'frob.c', needed by 'frob.o'.  Stop.")
            .fails()
            .error(Kind::Other),
        line(said!(r"(Target \S+ not remade|Failed to remake)"), "make: Target 'all' not remade because of errors.")
            .is(Role::Consequence),
        line(
            said!(r"((Entering|Leaving) directory|Nothing to be done for) \S+$"),
            "make[1]: Entering directory '/build/frob'",
        )
        .is(Role::Routine),
        line(
            said!(r"((Entering|Leaving) directory|\S+ is up to date|Verzeichnis |on (entre|quitte) )"),
            "make[1]: 'frob' is up to date.",
        )
        .is(Role::Routine),
        clause(Head::Location, r"\*\*\* ", "Makefile:4: *** missing separator.  Stop.").fails().error(Kind::Configure),
        clause(Head::Location, r"recipe for target ", "Makefile:9: recipe for target 'all' failed")
            .is(Role::Consequence),
        line(r"Making (check|test) in ", "Making check in tests").does(Activity::Test).is(Role::Routine),
        line(r"Making install in ", "Making install in src").does(Activity::Install).is(Role::Routine),
        line(r"Making all in ", "Making all in src").does(Activity::Build).is(Role::Routine),
        line(
            r"\[ *\d+%\] (Building|Linking|Generating|Built target|Performing|Automatic) ",
            "[ 86%] Building C object frob.c.o",
        )
        .does(Activity::Build)
        .is(Role::Progress),
        line(r"  (HOST)?(CC|CXX|LD|AR|AS|CCLD|CXXLD|GEN|CPPAS) +(\[M\] +)?[\w-]*[./]", "  CC [M]  drivers/frob.o")
            .does(Activity::Build)
            .is(Role::Progress),
        line(r"(/usr/bin/)?g?make +(-[fCj]|all|install|check)", "make -f CMakeFiles/Makefile2 all")
            .shared()
            .is(Role::Command),
        line(r"ERROR: modpost: ", r#"ERROR: modpost: "frob_init" [frob.ko] undefined!"#).error(Kind::Link),
    ],
    ..Format::TOOL
};
