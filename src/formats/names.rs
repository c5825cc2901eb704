//! What people call the formats whose own names, which programs rely on, are not that.

const NAMES: &[(&str, &str)] = &[
    ("ansible", "Ansible"),
    ("azure", "Azure Pipelines"),
    ("bazel", "Bazel"),
    ("bitbake", "BitBake"),
    ("bitbake-task", "BitBake"),
    ("buildkit", "BuildKit"),
    ("buildkite", "Buildkite"),
    ("buildroot", "Buildroot"),
    ("circleci", "CircleCI"),
    ("cloud-build", "Google Cloud Build"),
    ("cmake", "CMake"),
    ("codebuild", "AWS CodeBuild"),
    ("cpan", "CPAN"),
    ("ctest", "CTest"),
    ("cypress", "Cypress"),
    ("dart", "Dart"),
    ("docker", "Docker"),
    ("esp-idf", "ESP-IDF"),
    ("ginkgo", "Ginkgo"),
    ("github", "GitHub Actions"),
    ("gitlab", "GitLab CI"),
    ("go", "Go"),
    ("gradle", "Gradle"),
    ("gtest", "GoogleTest"),
    ("heroku", "Heroku"),
    ("homebrew", "Homebrew"),
    ("jenkins", "Jenkins"),
    ("launchpad", "Launchpad"),
    ("maven", "Maven"),
    ("meson", "Meson"),
    ("msbuild", "MSBuild"),
    ("netlify", "Netlify"),
    ("next", "Next.js"),
    ("ninja", "Ninja"),
    ("nix", "Nix"),
    ("obs", "OBS"),
    ("openwrt", "OpenWrt"),
    ("platformio", "PlatformIO"),
    ("playwright", "Playwright"),
    ("portage", "Portage"),
    ("r-cmd-check", "R CMD check"),
    ("render", "Render"),
    ("sphinx", "Sphinx"),
    ("swift", "Swift"),
    ("taskcluster", "Taskcluster"),
    ("teamcity", "TeamCity"),
    ("terraform", "Terraform"),
    ("tex", "TeX"),
    ("travis", "Travis CI"),
    ("turborepo", "Turborepo"),
    ("vercel", "Vercel"),
    ("vite", "Vite"),
    ("zephyr", "Zephyr"),
];

pub fn for_people(format: &str) -> &str {
    NAMES.iter().find(|(name, _)| *name == format).map_or(format, |(_, name)| name)
}

#[cfg(test)]
#[test]
fn each_name_is_a_formats() {
    for (name, _) in NAMES {
        assert!(super::FORMATS.iter().any(|format| format.name == *name), "{name}");
    }
}
