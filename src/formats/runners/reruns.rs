//! For each runner that can, the words of a command that runs one test alone.
//!
//! A name comes from the log. It is the value of an option, or it passes [`operand`], so it is never an option itself.

use super::vocabulary::Selection;

type Words = Option<Vec<String>>;

fn command(fixed: &str, rest: &[&str]) -> Words {
    Some(fixed.split(' ').chain(rest.iter().copied()).map(Into::into).collect())
}

/// A leading `-` makes an option, and `@` or `+` does for some programs.
fn operand(word: &str) -> Option<&str> {
    word.starts_with(|first: char| first.is_alphanumeric() || "_./^\\".contains(first)).then_some(word)
}

/// A name in a programming language, with dots between its parts.
fn identifier(name: &str) -> Option<&str> {
    operand(name).filter(|name| name.chars().all(|letter| letter.is_alphanumeric() || "_.$".contains(letter)))
}

/// A regex that matches the text, with a dot for each sign that would need a backslash, and so clumsy quoting.
fn escape(text: &str) -> String {
    text.replace(|sign| r"\^$.|?*+()[]{}".contains(sign), ".")
}

fn without_arguments(name: &str) -> &str {
    name.split(['(', '[']).next().unwrap_or(name).trim_end()
}

pub fn pytest(test: &Selection) -> Words {
    if test.name.contains("::") || test.name.ends_with(".py") {
        return command("pytest", &[operand(test.name)?]);
    }
    // A heading has no file.
    let name = identifier(without_arguments(test.name)).filter(|name| name.contains("test"))?;
    command("pytest -k", &[&name.replace('.', " and ")])
}

/// `test_adds (tests.Frob)`, or since Python 3.11 `test_adds (tests.Frob.test_adds)`.
pub fn unittest(test: &Selection) -> Words {
    let (method, rest) = test.name.split_once(" (")?;
    let path = identifier(rest.split(')').next()?)
        .filter(|path| !path.starts_with("__main__") && !path.starts_with("unittest."))?;
    let is_whole = path.ends_with(&format!(".{method}")) || !method.starts_with("test");
    command("python -m unittest", &[&if is_whole { path.into() } else { format!("{path}.{}", identifier(method)?) }])
}

/// Without a scope, Ant printed it.
pub fn maven(test: &Selection) -> Words {
    let path = without_arguments(test.name).split(' ').next()?;
    let (class, method) = match path.rsplit_once('.') {
        Some((class, method)) => (class.split('>').next()?, method),
        None => (test.name.rsplit_once('(')?.1.strip_suffix(')')?, path),
    };
    // A class that could not be set up is listed alone.
    let is_class = method.starts_with(char::is_uppercase) && !class.contains(char::is_uppercase);
    let (class, method) = (identifier(class.rsplit('.').next()?)?, identifier(method)?);
    let selected = if is_class { method.into() } else { format!("{class}#{method}") };
    match test.scope? {
        "failsafe" => {
            command("mvn verify", &[&format!("-Dit.test={selected}"), "-Dfailsafe.failIfNoSpecifiedTests=false"])
        }
        _ => command("mvn test", &[&format!("-Dtest={selected}"), "-Dsurefire.failIfNoSpecifiedTests=false"]),
    }
}

/// `FrobTest > adds()`. A test with a display name can be chosen only by its class.
pub fn gradle(test: &Selection) -> Words {
    let task = test.scope.filter(|task| !task.contains(":connected"))?;
    let (class, rest) = test.name.split_once(" > ")?;
    let selected = match identifier(without_arguments(rest.rsplit(" > ").next()?)) {
        // TestNG's suites stand before the whole name.
        Some(whole) if whole.contains('.') => whole.into(),
        Some("initializationError" | "classMethod") | None => identifier(class)?.into(),
        Some(_) if rest.contains(" > ") => format!("{}*", identifier(class)?),
        Some(method) => format!("{}.{method}", identifier(class)?),
    };
    command("./gradlew", &[task, "--tests", &selected])
}

pub fn jest(test: &Selection) -> Words {
    command("npx jest -t", &[&format!("^{}$", escape(&test.name.replace(" › ", " ")))])
}

/// `src/frob.test.ts > Frob > adds`, perhaps after the name of a project.
pub fn vitest(test: &Selection) -> Words {
    let (file, title) = (test.name.split(" > ").next()?.rsplit(' ').next()?, test.name.rsplit(" > ").next()?);
    command("npx vitest run", &[operand(file)?, &format!("--testNamePattern={}$", escape(title))])
}

/// Cypress prints Mocha's report, with the addresses of its bundles as places.
pub fn mocha(test: &Selection) -> Words {
    let (file, _) = test.place?;
    let is_mochas = !file.contains("cypress") && !file.contains("://") && !test.name.contains("\" hook");
    command("npx mocha", &[&format!("--fgrep={}", test.name)]).filter(|_| is_mochas)
}

/// `[chromium] › tests/frob.spec.ts:9:5 › scales`
pub fn playwright(test: &Selection) -> Words {
    let place = test.name.split(" › ").find(|part| !part.starts_with('['))?;
    command("npx playwright test", &[operand(place.rsplit_once(':')?.0)?])
}

pub fn go(test: &Selection) -> Words {
    command("go test ./... -run", &[&format!("^{}$", escape(test.name).replace('/', "$/"))])
}

/// A test in documentation is `src/lib.rs - scale (line 9)`.
pub fn cargo(test: &Selection) -> Words {
    let (name, scope) = match test.name.split_once(" - ") {
        Some((_, item)) => (without_arguments(item), test.scope.or(Some("--doc"))),
        None => (test.name, test.scope),
    };
    command(&scope.map_or("cargo test".into(), |scope| format!("cargo test {scope}")), &[operand(name)?])
}

/// The test follows its binary.
pub fn nextest(test: &Selection) -> Words {
    command("cargo nextest run", &[operand(test.name.split_once(' ')?.1)?])
}

pub fn dotnet(test: &Selection) -> Words {
    command("dotnet test --filter", &[identifier(without_arguments(test.name))?])
}

/// Jasmine reports alike.
pub fn rspec(test: &Selection) -> Words {
    test.place.filter(|(file, _)| file.ends_with(".rb"))?;
    command("bundle exec rspec", &[&format!("--example={}", test.name)])
}

pub fn phpunit(test: &Selection) -> Words {
    command("vendor/bin/phpunit --filter", &[operand(test.name.split(' ').next()?.rsplit('\\').next()?)?])
}

pub fn mix(test: &Selection) -> Words {
    let (file, line) = test.place.filter(|(file, _)| file.ends_with("_test.exs"))?;
    command("mix test", &[&format!("{}:{line}", operand(file)?)])
}

pub fn ctest(test: &Selection) -> Words {
    command("ctest --output-on-failure -R", &[&format!("^{}$", escape(test.name))])
}

/// `frob:unit / sums`, or since Meson 1.10 `unit - frob:sums`.
pub fn meson(test: &Selection) -> Words {
    let after = |separator| test.name.split_once(separator).map(|(_, name)| name);
    let name = after(" / ").or(after(" - ").filter(|name| name.contains(':'))).unwrap_or(test.name);
    command("meson test", &[operand(name)?])
}

pub fn prove(test: &Selection) -> Words {
    command("prove -lv", &[operand(test.name)?])
}

pub fn bazel(test: &Selection) -> Words {
    command("bazel test", &[operand(test.name)?])
}
