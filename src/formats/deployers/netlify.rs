//! Netlify's builds. "Netlify Build Complete" comes before the site is deployed, so it is not the closing word.

use crate::rules::{Echo, Format, Kind, Role, line};

pub static FORMAT: Format = Format {
    name: "netlify",
    vouches_for_steps: true,
    has_plain_steps: true,
    echo: Some(Echo::Prompt("$ ")),
    rules: &[
        line(r"(Build ready to start$|build-image version: )", "build-image version: 0a1b2c3d (noble)")
            .within(&["Prepare"])
            .starts(),
        line(r"(Starting to install dependencies|Installing dependencies)$", "Starting to install dependencies")
            .inside("Prepare")
            .opens(&["Install"]),
        line(r"Netlify Build$", "Netlify Build").opens(&["Configure"]),
        line(
            concat!(
                r"(\d+\. )?(?<name>build\.command from netlify\.toml|Build command from Netlify app",
                r"|(Edge )?Functions bundling|Deploy site|((@|\./|/plugins/)[\w/.-]+|[\w-]+) \(on\w+ event\))$"
            ),
            "build.command from netlify.toml",
        )
        .once_known()
        .opens(&["$name"]),
        line(r"Starting post processing$", "Starting post processing")
            .once_known()
            .within(&["Post-processing"])
            .is(Role::Heading),
        line(r"Site is live( ✨|$)", "Site is live ✨").once_known().closes(0).passes(),
        line(
            concat!(
                r#"("build\.command" failed|Failing build: |Build failed due to a user error"#,
                r"|Failed during stage '[^']+': (Build script returned|dependency_installation script returned))"
            ),
            r#""build.command" failed"#,
        )
        .fails(),
        line(
            concat!(
                r#"(Failed during stage '|Plugin "\S+" (failed|internal error)$|Dependencies installation error$"#,
                r"|Configuration error$|Bundling of (edge )?function .*failed$)"
            ),
            "Failed during stage 'preparing repo': git ref refs/heads/frob does not exist",
        )
        .once_known()
        .fails()
        .likely_error(Kind::Other),
        line(
            r" *(Deploy directory '.*' does not exist|Secret env var .* detected|Deploy did not succeed: )",
            "Deploy directory 'dist' does not exist",
        )
        .once_known()
        .error(Kind::Packaging),
    ],
    ..Format::BUILDER
};
