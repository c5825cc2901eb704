//! GCC, Clang and every compiler that writes `file:line: error: message`, in the languages that GCC speaks.

use crate::rules::{Activity, Format, Head, Kind, Role, clause, line};

pub static FORMAT: Format = Format {
    rules: &[
        clause(
            Head::Word,
            r"((fatal|internal compiler) error: Killed|error: unable to execute command: Killed)",
            "g++: fatal error: Killed signal terminated program cc1plus",
        )
        .error(Kind::Resource),
        clause(
            Head::Location,
            r"(fatal error|error): .*No space left on device",
            "frob.c:9:1: fatal error: error writing to /tmp/cc.s: No space left on device",
        )
        .error(Kind::Resource),
        clause(
            Head::Location,
            r"((fatal |internal compiler |Fatal )?[Ee]rror|sorry, unimplemented)( [\w#-]+)?:",
            "frob.c:3:7: error: unknown type name 'u9'",
        )
        .error(Kind::Compile),
        clause(
            Head::Location,
            concat!(
                r"((schwerwiegender )?Fehler|(erreur|errore|erro|error)( fatale?)?|(фатальная )?ошибка|(致命)?错误",
                r"|(致命的)?エラー|오류|(błąd|chyba|fel|fout|hata|virhe|помилка)) ?(:|：)"
            ),
            "frob.c:3:7: Fehler: unbekannter Typname »u9«",
        )
        .error(Kind::Compile),
        clause(
            Head::Location,
            r"([Ww]arning|Warnung|attention|avertissement|aviso|avviso|предупреждение|警告|ostrzeżenie) ?(:|：)",
            "frob.c:3:7: warning: unused variable 'n' [-Wunused-variable]",
        )
        .warning(),
        clause(
            Head::Location,
            r"(note|remark|Anmerkung|nota|замечание|附注|備考) ?(:|：)",
            "frob.c:1:1: note: declared here",
        )
        .is(Role::Detail),
        clause(
            Head::Location,
            concat!(r" {0,3}(required (from|by|for)|recursively required", r"|in (constexpr|.constexpr. )?expansion)"),
            "frob.cc:9:5:   required from here",
        )
        .is(Role::Context),
        clause(
            Head::Word,
            concat!(
                r"(In (\w+ ){0,2}(function|constructor|destructor|instantiation|substitution)",
                r"|At (top level|global scope)|Assembler messages|In Funktion|Dans la fonction)"
            ),
            "frob.c: In function 'main':",
        )
        .is(Role::Context),
        line(
            r"(In file included from | {10,}from \S+:\d+|In (member )?function .*,$| +inlined from )",
            "In file included from frob.c:1:",
        )
        .is(Role::Context),
        line(r" *(\d+|\+\+\+) \|( |$|\+)", "    3 | u9 n;").is(Role::Detail),
        line(r" +\|( |$)", "      | ^~").also_mid_line().is(Role::Detail),
        line(r"\s*[~^][~^ ]*$", "    ~~~^~~~").is(Role::Detail),
        line(
            concat!(
                r"(compilation terminated\.|\d+ (warnings? and \d+ )?errors? generated\.",
                r"|cc1\w*(\.exe)?: (all|some) warnings being treated|\d+ errors?$)"
            ),
            "compilation terminated.",
        )
        .is(Role::Consequence),
        line(r"\d+ warnings? generated\.", "2 warnings generated.").is(Role::Routine),
        clause(
            Head::Word,
            concat!(
                r"(fatal )?error: (unrecognized (command|argument)|unknown (argument|warning option)",
                r"|no input files|unsupported option|bad value|cannot execute)"
            ),
            "gcc: error: unrecognized command-line option '-mfrob'",
        )
        .error(Kind::Compile),
        line(
            concat!(
                r"(/usr/bin/|/usr/lib/ccache/|ccache )?(\w+-){0,3}(gcc|g\+\+|cc|c\+\+",
                r"|clang|clang\+\+|gfortran)(-\d+)? +-"
            ),
            "gcc -O2 -c frob.c",
        )
        .does(Activity::Build)
        .is(Role::Command),
        line(
            r"(cd /\S+ && |(/usr/bin/)?(ar [a-zA-Z]+ \S+\.a |ranlib |rm -r?f |mkdir -p |install -[a-zA-Z]|ln -s))",
            "cd /build/frob && /usr/bin/cc -c frob.c",
        )
        .is(Role::Command),
    ],
    ..Format::TOOL
};

/// Toolchains in long paths are not worth a rule that every line would have to be tried against.
pub fn is_compiler_command(message: &str) -> bool {
    const MAX_READ_BYTES: usize = 4096;
    let start = &message[..message.floor_char_boundary(MAX_READ_BYTES)];
    start.matches(" -").take(4).count() == 4
        && (start.contains(" -c ") || start.contains(" -o ") || start.contains(" -I"))
}
