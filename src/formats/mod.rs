//! One file for each build system, CI service and tool. `docs/formats.md` shows how to add one.

pub mod archives;
mod builders {
    pub mod autopkgtest;
    pub mod bitbake_console;
    pub mod buildkit;
    pub mod docker;
    pub mod launchpad;
    pub mod mock;
    pub mod nix;
    pub mod obs;
    pub mod pbuilder;
    pub mod sbuild;
}
mod checks {
    pub mod autotest;
    pub mod browsers;
    pub mod ctest;
    pub mod ginkgo;
    pub mod gtest;
    pub mod linters;
    pub mod pre_commit;
    pub mod pytest;
    pub mod r_cmd_check;
    pub mod tap;
    pub mod tox;
    pub mod unittest;
    pub mod xunit;
}
pub mod checkouts;
pub mod ci;
pub mod commands;
pub mod dependencies;
mod deployers {
    pub mod ansible;
    pub mod heroku;
    pub mod netlify;
    pub mod render;
    pub mod terraform;
    pub mod vercel;
}
mod embedded {
    pub mod esp_idf;
    pub mod platformio;
    pub mod zephyr;
}
pub mod forges;
pub mod inventory;
pub mod jobs;
pub mod toolchain;
mod languages {
    pub mod c;
    pub mod dart;
    pub mod dotnet;
    pub mod elixir;
    pub mod go;
    pub mod haskell;
    pub mod java;
    pub mod javascript;
    pub mod ocaml;
    pub mod perl;
    pub mod php;
    pub mod python;
    pub mod r;
    pub mod ruby;
    pub mod rust;
    pub mod swift;
    pub mod tex;
}
pub mod machine;
mod managers {
    pub mod cpan;
    pub mod homebrew;
    pub mod opam;
    pub mod vcpkg;
}
pub mod messages;
pub mod names;
mod packagers {
    pub mod bitbake_task;
    pub mod buildroot;
    pub mod catkin;
    pub mod colcon;
    pub mod conda_build;
    pub mod debhelper;
    pub mod dpkg;
    pub mod flatpak;
    pub mod makepkg;
    pub mod openwrt;
    pub mod portage;
    pub mod rpmbuild;
}
pub mod phrases;
pub mod progress;
pub mod reruns;
pub mod runners;
pub mod secrets;
mod services {
    pub mod act;
    pub mod azure;
    pub mod buildkite;
    pub mod circleci;
    pub mod cloud_build;
    pub mod codebuild;
    pub mod github;
    pub mod gitlab;
    pub mod jenkins;
    pub mod taskcluster;
    pub mod teamcity;
    pub mod travis;
}
mod tools {
    pub mod apt;
    pub mod autotools;
    pub mod bazel;
    pub mod cmake;
    pub mod dnf;
    pub mod fetch;
    pub mod general;
    pub mod gradle;
    pub mod linker;
    pub mod make;
    pub mod maven;
    pub mod meson;
    pub mod ninja;
    pub mod patch;
    pub mod sbt;
    pub mod shell;
    pub mod sphinx;
    pub mod xcode;
}
pub mod user;
mod web {
    pub mod next;
    pub mod turborepo;
    pub mod vite;
    pub mod webpack;
}
pub mod working_folders;

pub use languages::c::is_compiler_command;
pub use tools::autotools::config_log;
pub use tools::shell;

use crate::rules::{Format, RuleSet, Source};

impl RuleSet {
    /// The rules of every system that buildfold knows.
    pub fn built_in() -> Self {
        Self::compile(sources(), &[]).expect("a test compiles every rule")
    }

    /// Without the rules of any one tool, and of any wrapper unless they are kept. The trainer reads logs with these
    /// to learn what a log from an unknown system looks like.
    pub fn unfamiliar(keeps_wrappers: bool) -> Self {
        let is_kept = |source: &Source| {
            source.name.is_empty() || (keeps_wrappers && source.format.layer > crate::rules::Layer::Tool)
        };
        Self::compile(sources().filter(is_kept), &[]).expect("a test compiles every rule")
    }
}

fn sources<'a>() -> impl Iterator<Item = Source<'a>> {
    FORMATS.iter().map(|&format| Source { name: format.name, rules: format.rules, format, is_users: false })
}

/// Where rules of two formats match one line, the earlier format wins. So wrappers come first, and catch-alls last.
static FORMATS: &[&Format] = &[
    &ci::run::FORMAT,
    &services::azure::FORMAT,
    &services::github::FORMAT,
    &services::github::COMMANDS,
    &services::github::RUN_VIEW,
    &services::act::FORMAT,
    &services::gitlab::FORMAT,
    &services::travis::FORMAT,
    &services::jenkins::FORMAT,
    &services::teamcity::FORMAT,
    &services::taskcluster::FORMAT,
    &services::buildkite::FORMAT,
    &services::circleci::FORMAT,
    &services::cloud_build::FORMAT,
    &services::codebuild::FORMAT,
    &deployers::vercel::FORMAT,
    &deployers::netlify::FORMAT,
    &deployers::render::FORMAT,
    &deployers::heroku::FORMAT,
    &builders::buildkit::FORMAT,
    &builders::docker::FORMAT,
    &builders::launchpad::FORMAT,
    &builders::sbuild::FORMAT,
    &builders::pbuilder::FORMAT,
    &builders::obs::FORMAT,
    &builders::mock::FORMAT,
    &builders::bitbake_console::FORMAT,
    &builders::nix::FORMAT,
    &builders::autopkgtest::FORMAT,
    &packagers::rpmbuild::FORMAT,
    &packagers::dpkg::FORMAT,
    &packagers::debhelper::FORMAT,
    &packagers::bitbake_task::FORMAT,
    &packagers::portage::FORMAT,
    &packagers::buildroot::FORMAT,
    &packagers::makepkg::FORMAT,
    &packagers::openwrt::FORMAT,
    &packagers::conda_build::FORMAT,
    &packagers::flatpak::FORMAT,
    &packagers::colcon::FORMAT,
    &packagers::catkin::FORMAT,
    &checks::tox::FORMAT,
    &web::turborepo::FORMAT,
    &managers::opam::FORMAT,
    &managers::opam::QUOTED_OUTPUT,
    &managers::vcpkg::FORMAT,
    &managers::cpan::FORMAT,
    &managers::homebrew::FORMAT,
    &embedded::zephyr::FORMAT,
    &embedded::esp_idf::FORMAT,
    &embedded::platformio::FORMAT,
    &checks::r_cmd_check::FORMAT,
    &checks::autotest::FORMAT,
    &deployers::terraform::FORMAT,
    &deployers::ansible::FORMAT,
    &tools::make::FORMAT,
    &tools::cmake::FORMAT,
    &tools::sphinx::FORMAT,
    &tools::meson::FORMAT,
    &tools::autotools::FORMAT,
    &tools::maven::FORMAT,
    &tools::gradle::FORMAT,
    &tools::sbt::FORMAT,
    &tools::bazel::FORMAT,
    &tools::xcode::FORMAT,
    &tools::apt::FORMAT,
    &tools::dnf::FORMAT,
    &tools::ninja::FORMAT,
    &tools::patch::FORMAT,
    &tools::fetch::FORMAT,
    &tools::linker::FORMAT,
    &checks::ctest::FORMAT,
    &checks::gtest::FORMAT,
    &checks::pytest::FORMAT,
    &checks::unittest::FORMAT,
    &checks::browsers::PLAYWRIGHT,
    &checks::browsers::CYPRESS,
    &checks::ginkgo::FORMAT,
    &checks::pre_commit::FORMAT,
    &web::next::FORMAT,
    &web::vite::FORMAT,
    &web::webpack::FORMAT,
    &languages::swift::FORMAT,
    &languages::dart::FORMAT,
    &languages::elixir::FORMAT,
    &languages::ocaml::FORMAT,
    &languages::r::FORMAT,
    &languages::tex::FORMAT,
    &languages::go::FORMAT,
    &languages::rust::FORMAT,
    &languages::java::FORMAT,
    &languages::python::FORMAT,
    &languages::javascript::FORMAT,
    &languages::dotnet::FORMAT,
    &languages::ruby::FORMAT,
    &languages::perl::FORMAT,
    &languages::php::FORMAT,
    &languages::haskell::FORMAT,
    &checks::tap::FORMAT,
    &checks::xunit::FORMAT,
    &languages::c::FORMAT,
    &tools::shell::FORMAT,
    &checks::linters::FORMAT,
    &tools::general::FORMAT,
    &inventory::FORMAT,
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{CompiledRule, Matcher, Start};

    /// The examples of the rules that `counts` does not let win them.
    fn lost_examples(is_flattened: bool, counts: fn(&CompiledRule, &CompiledRule) -> bool) -> Vec<&'static str> {
        let rules = RuleSet::built_in();
        let mut matcher = rules.matcher(is_flattened);
        let examples = FORMATS.iter().flat_map(|format| format.rules).map(|rule| rule.example);
        let is_lost = |(example, own): &(&str, &CompiledRule)| {
            let flattened = example.split_whitespace().collect::<Vec<_>>().join(" ");
            let text = if is_flattened { &flattened } else { *example };
            match own.start {
                Start::Listing(_) if is_flattened => false,
                Start::Listing(_) => matcher.find_listing(text.as_bytes()).is_none_or(|(rule, _)| rule.id != own.id),
                _ => !wins(&mut matcher, text, own, counts),
            }
        };
        examples.zip(rules.all()).filter(is_lost).map(|(example, _)| example).collect()
    }

    fn wins(
        matcher: &mut Matcher,
        text: &str,
        own: &CompiledRule,
        counts: fn(&CompiledRule, &CompiledRule) -> bool,
    ) -> bool {
        let colons = text.match_indices(": ").map(|(at, _)| at);
        let found = matcher.find(text.as_bytes(), colons, |other| other.id == own.id || counts(other, own));
        found.is_some_and(|found| found.rule.id == own.id)
    }

    #[test]
    fn each_rule_wins_its_example_in_a_log_of_its_format() {
        let competes = |other: &CompiledRule, own: &CompiledRule| {
            other.needs_phase.is_none() && !other.needs_border && (!other.needs_format || other.format == own.format)
        };
        assert_eq!(lost_examples(false, competes), [""; 0]);
    }

    #[test]
    fn each_rule_matches_its_example_without_the_white_space() {
        assert_eq!(lost_examples(true, |_, _| false), [""; 0]);
    }
}
