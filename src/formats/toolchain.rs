//! The tools that compile, link or drive a build, for telling which changes between two builds concern its failure.

use memchr::{memchr3, memmem};

use crate::rules::Kind;

/// A tool, and the names that it goes by. Each list is of words apart by spaces.
pub struct Tool {
    /// Its packages without versions or `-dev`, the main one first.
    pub packages: &'static str,
    /// Its programs in lower case, without versions or a target's prefix.
    pub programs: &'static str,
    /// The extensions of the files that it reads.
    pub extensions: &'static str,
    /// The variables that choose or steer it.
    pub variables: &'static str,
    /// The kind of failure that it has a part in, whatever the file.
    pub fails_as: Option<Kind>,
}

impl Tool {
    /// Whether it takes the flags of compiler commands.
    pub fn is_compiler(&self) -> bool {
        self.variables == COMPILER.variables
    }
}

const fn tool(packages: &'static str, programs: &'static str, extensions: &'static str) -> Tool {
    Tool { packages, programs, extensions, variables: "", fails_as: None }
}

const COMPILER: Tool = Tool {
    variables: "CC CXX FC CFLAGS CXXFLAGS CPPFLAGS FFLAGS FCFLAGS CPATH RPM_OPT_FLAGS",
    fails_as: Some(Kind::Link),
    ..tool("", "", "c h cc cpp cxx hh hpp hxx tcc f f90")
};

/// Those whose upgrades break most builds come first.
pub static TOOLS: &[Tool] = &[
    Tool { packages: "gcc g++ gfortran cpp libstdc++", programs: "gcc g++ gfortran cc1plus", ..COMPILER },
    Tool { packages: "clang llvm libc++", programs: "clang clang++", ..COMPILER },
    tool("libc glibc musl", "", ""),
    Tool {
        variables: "LD LDFLAGS LDLIBS LIBS LIBRARY_PATH",
        fails_as: Some(Kind::Link),
        ..tool("binutils lld mold", "ld lld mold objcopy strip", "s")
    },
    Tool { variables: "RUSTFLAGS RUSTUP_TOOLCHAIN", ..tool("rustc rust cargo", "rustc cargo", "rs") },
    Tool { variables: "GOROOT GOFLAGS GOTOOLCHAIN CGO_ENABLED", ..tool("golang go", "go", "go") },
    Tool {
        variables: "JAVA_HOME JAVA_OPTS JAVA_TOOL_OPTIONS CLASSPATH",
        ..tool("openjdk java default-jdk", "java javac mvn gradle gradlew ant", "java kt scala")
    },
    Tool { variables: "PYTHON PYTHONPATH PYTHONWARNINGS", ..tool("python", "python pytest pybuild", "py") },
    Tool { variables: "PERL5LIB", ..tool("perl", "perl prove", "pl pm t") },
    Tool { variables: "RUBYOPT GEM_HOME", ..tool("ruby", "ruby rake rspec bundle", "rb") },
    Tool { variables: "NODE_OPTIONS NODE_ENV", ..tool("nodejs npm", "node npm yarn", "js mjs cjs ts tsx") },
    tool("cmake", "cmake", "cmake"),
    tool("meson", "meson", "build"),
    tool("linux-libc kernel-headers", "", ""),
    tool("cython python3-cython", "cython", "pyx pxd"),
    tool("setuptools python3-setuptools", "setup", ""),
    tool("pip python3-pip", "pip", ""),
    tool("autoconf", "autoconf autoreconf autoheader", "ac m4"),
    tool("automake", "automake aclocal", "am"),
    tool("libtool", "libtool libtoolize", "la"),
    Tool { variables: "MAKEFLAGS", ..tool("make", "make gmake", "mk") },
    tool("ninja", "ninja", "ninja"),
    Tool { variables: "DEB_BUILD_OPTIONS DEB_BUILD_PROFILES", ..tool("debhelper", "dh", "") },
    tool("dpkg", "dpkg", ""),
    tool("rpm", "rpm rpmbuild", "spec"),
];

/// Whether a configure check asks which compiler there is.
pub fn identifies_compiler(check: &str) -> bool {
    ["compiler identification", "compiler for the host machine", " compiler"].iter().any(|end| check.ends_with(end))
}

/// The flags that make a compiler reject more or less code.
pub fn sets_strictness(flag: &str) -> bool {
    ["-Werror", "-Wno-error", "-std=", "-fpermissive"].iter().any(|start| flag.starts_with(start))
}

/// The flags of a compiler's command that set how it works, rather than what it reads or writes.
pub fn settings(command: &str) -> impl Iterator<Item = &str> {
    const STARTS: [&str; 7] = ["-f", "-W", "-m", "-O", "-g", "-D", "-std="];
    // Most of a long command is paths, so only the words that start as a setting are read to their end.
    memmem::find_iter(command.as_bytes(), " -").filter_map(|at| {
        let rest = &command[at + 1..];
        STARTS.iter().find(|start| rest.starts_with(**start))?;
        let end = memchr3(b' ', b'/', b'"', rest.as_bytes()).unwrap_or(rest.len());
        (end > 2 && !rest[end..].starts_with(['/', '"'])).then(|| &rest[..end])
    })
}

/// What a flag is about: `shadow` for `-Werror=shadow`, and `FROB` for `-DFROB=1`.
pub fn flag_subject(flag: &str) -> &str {
    const STARTS: [&str; 8] = ["-Werror=", "-Wno-error=", "-Wno-", "-W", "-fno-", "-f", "-m", "-D"];
    match STARTS.iter().find_map(|start| flag.strip_prefix(start)).unwrap_or(flag) {
        "error" => flag,
        rest => rest.split('=').next().unwrap_or(rest),
    }
}

/// The name of the file that a compiler's command writes, or else of the source that it compiles.
pub fn compiled_file(command: &str) -> Option<&str> {
    let output = memmem::find(command.as_bytes(), b" -o ").and_then(|at| command[at..].split_ascii_whitespace().nth(1));
    let is_source = |word: &&str| {
        word.rsplit_once('.').is_some_and(|(_, end)| COMPILER.extensions.split(' ').any(|known| known == end))
    };
    output.or_else(|| command.rsplit(' ').find(is_source))?.rsplit('/').next()
}
