//! How resolvers say that a package is missing, and which source package would have made it.

macro_rules! deb {
    () => {
        r"(?<name>[a-z0-9][a-z0-9.+-]+)(:\w+)?(?<version> \([<>=]+ [^)]+\))?"
    };
}

macro_rules! rpm {
    () => {
        r"\(?(?<name>[\w/][^\s,']*)(?<version> [<>=]+ [^\s,')]+)?"
    };
}

/// A pattern and an example. It captures a `name` and perhaps its `version`, or a `list` of them.
pub type Phrase = (&'static str, &'static str);

/// What is nowhere to be had.
pub const MISSING: &[Phrase] = &[
    (
        concat!(
            r"Depends: ",
            deb!(),
            r" (but it is not installable|but \S+ is (to be )?installed|which is a virtual package( and|\.?$))"
        ),
        " wibble : Depends: frob (>= 2) but it is not installable",
    ),
    (concat!(r"^E(rror)?: (Unable to locate package |Package ')", deb!()), "E: Unable to locate package frob"),
    (concat!(r"^ +unsat-dependency: ", deb!()), "      unsat-dependency: frob:amd64 (>= 2)"),
    (concat!(r"nothing provides (requested )?'?", rpm!()), "  - nothing provides frob >= 2 needed by wibble-1.2"),
    (
        concat!(r"No (match for argument: |matching package to install: '|Package found for |provider of ')", rpm!()),
        "No matching package to install: 'frob >= 2'",
    ),
    (r"getbinaries: missing packages: (?<list>.+)", "404 getbinaries: missing packages: frob"),
    (r"Nothing R?PROVIDES '(?<name>[^']+)'", "ERROR: Nothing PROVIDES 'frob' (but wibble.bb DEPENDS on it)"),
    (r"^ +(?<name>\S+) \((no such package|missing)\):", "  frob (no such package):"),
    (r"^error: target not found: (?<name>[^\s<>=]+)", "error: target not found: frob>=2"),
];

/// What was not installed, though it may exist. These count only where nothing is [`MISSING`].
pub const NOT_INSTALLED: &[Phrase] = &[
    (
        concat!(r"Depends: ", deb!(), r" but it is not going to be installed"),
        " wibble : Depends: frob but it is not going to be installed",
    ),
    (concat!(r"^ +(\d+\.|-) \S+ Depends ", deb!()), "   2. wibble:amd64=1.2 Depends frob (>= 2)"),
    (r"[Uu]nmet build dependencies: (?<list>.+)", "dpkg-checkbuilddeps: error: Unmet build dependencies: frob (>= 2)"),
    (
        concat!(r" requires ", rpm!(), r".*, but none of the providers can be installed"),
        "  - package wibble-1.2 requires frob >= 2, but none of the providers can be installed",
    ),
    (concat!(r"^\s*", rpm!(), r".* is needed by \S+$"), "\tfrob >= 2 is needed by wibble-1.2-3.x86_64"),
];

/// What starts the line on which a Debian source package lists its binary packages.
pub const BINARIES_FIELD: &str = "\nBinary: ";
/// What ends the name of the source package that mock is given.
pub const SOURCE_RPM_ENDING: &str = ".src.rpm";

/// The names in `frob (>= 2) | wibble:native, quux`.
pub fn listed(list: &str) -> impl Iterator<Item = &str> {
    let words = list.split([' ', ',']).filter(|word| word.starts_with(char::is_alphanumeric) && !word.ends_with(')'));
    words.filter_map(|word| word.split(':').next())
}

/// The package in `frob-1.2-3.fc43`.
pub fn without_version_and_release(name: &str) -> Option<&str> {
    name.rsplitn(3, '-').nth(2)
}

/// A package's name as it is compared.
pub fn normalised(name: &str) -> String {
    name.to_ascii_lowercase().replace("::", "-").replace(['_', '.', '/'], "-")
}

/// What a source package that makes `product` may be called, likeliest first. A build that stops before its source is
/// unpacked does not list its products, so the distributions' habits of naming have to tell.
pub fn source_names(product: &str) -> Vec<String> {
    let mut names = vec![normalised(&provider(product))];
    let mut add = |rename: &dyn Fn(&str) -> Option<String>| {
        let renamed: Vec<_> = names.iter().filter_map(|name| rename(name)).filter(|name| !name.is_empty()).collect();
        names.extend(renamed);
    };
    add(&|name| {
        without_part(name).map(|name| name.split('+').next().filter(|_| is_crate(name)).unwrap_or(name).into())
    });
    add(&|name| without_soname(name).map(Into::into));
    for (binary, source) in LANGUAGE_PREFIXES {
        add(&|name| name.strip_prefix(binary).map(|rest| format!("{source}{rest}")));
    }
    add(&|name| name.strip_prefix("python-").or(name.strip_prefix("lib")).map(Into::into));
    names
}

/// How a language's binary packages start, and how their sources do.
const LANGUAGE_PREFIXES: [(&str, &str); 4] =
    [("python3-", "python-"), ("librust-", "rust-"), ("libghc-", "haskell-"), ("nativesdk-", "")];

/// The package that provides `pkgconfig(frob)`, `libfrob.so.1()(64bit)` or `/usr/bin/frob`.
fn provider(capability: &str) -> String {
    let (namespace, inner) = capability.split_once('(').unwrap_or((capability, ""));
    let inner = inner.split([')', '[']).next().unwrap_or(inner);
    match namespace {
        _ if let Some((library, _)) = namespace.split_once(".so") => library.into(),
        _ if namespace.starts_with('/') => namespace.rsplit('/').next().unwrap_or(namespace).into(),
        _ if namespace.starts_with("python") && namespace.ends_with("dist") => format!("python3-{inner}"),
        "pkgconfig" | "cmake" => format!("{inner}-devel"),
        "crate" => format!("rust-{}", inner.split('/').next().unwrap_or(inner)),
        "golang" => format!("golang-{}", inner.replacen(".com/", "/", 1).trim_start_matches("golang.org/")),
        "npm" => format!("nodejs-{inner}"),
        "mvn" => inner.split(':').nth(1).unwrap_or(inner).into(),
        "perl" | "rubygem" | "ocaml" | "R" if !is_architecture(inner) => format!("{namespace}-{inner}"),
        _ => namespace.into(),
    }
}

fn is_architecture(text: &str) -> bool {
    text.is_empty() || text.ends_with("-64") || text.ends_with("-32")
}

fn is_crate(name: &str) -> bool {
    name.trim_start_matches("lib").starts_with("rust-")
}

fn without_part(name: &str) -> Option<&str> {
    let parts = "dev devel libs static headers prof doc common data bin tools utils native";
    name.rsplit_once('-').filter(|(_, last)| parts.split(' ').any(|part| part == *last)).map(|(name, _)| name)
}

/// `libfrob` of `libfrob2t64` or `libfrob-2-0`.
fn without_soname(name: &str) -> Option<&str> {
    let bare = name.trim_end_matches("t64").trim_end_matches(|last: char| last.is_ascii_digit() || last == '-');
    (bare.len() < name.len() && (name.starts_with("lib") || name[bare.len()..].starts_with('-'))).then_some(bare)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::regex;

    #[test]
    fn each_phrase_finds_the_package_in_its_example() {
        for (pattern, example) in MISSING.iter().chain(NOT_INSTALLED) {
            let found = regex(pattern).captures(example.as_bytes()).expect(example);
            let names = &example[found.name("name").or(found.name("list")).unwrap().range()];
            assert_eq!(listed(names).collect::<Vec<_>>(), ["frob"], "{example}");
        }
    }

    #[test]
    fn a_product_leads_to_its_source() {
        let products = [
            ("libfrob-dev", "frob"),
            ("libfrob2t64", "libfrob"),
            ("libfrob-2.0-dev", "frob"),
            ("python3-frob", "python-frob"),
            ("librust-frob-0.3+default-dev", "rust-frob"),
            ("libghc-frob-prof", "haskell-frob"),
            ("frob-devel(x86-64)", "frob"),
            ("pkgconfig(frob-2.0)", "frob"),
            ("python3.14dist(frob.core[extra])", "python-frob-core"),
            ("perl(Frob::Core)", "perl-Frob-Core"),
            ("crate(frob/default)", "rust-frob"),
            ("golang(github.com/acme/frob)", "golang-github-acme-frob"),
            ("libfrob.so.2()(64bit)", "frob"),
            ("/usr/bin/frob", "frob"),
        ];
        for (product, source) in products {
            assert!(source_names(product).contains(&normalised(source)), "{product}: {:?}", source_names(product));
        }
        for (product, other) in [("frob-wibble", "frob"), ("frob2", "frob"), ("ruby-frob", "frob")] {
            assert!(!source_names(product).contains(&other.into()), "{product}");
        }
    }
}
