//! The variables in which CI services describe a job.

/// A service's names for them.
struct Variables {
    /// Set in every job of this service, and in no other's.
    sign: &'static str,
    /// Those that are set make the title, from the widest to the narrowest.
    title: &'static [&'static str],
    /// The parts of the repository's address.
    remote: &'static [&'static str],
    commit: &'static str,
    /// Where the repository is checked out.
    folder: &'static str,
    /// The file that takes Markdown for the job's own page.
    summary: Option<&'static str>,
    takes_annotations: bool,
}

const SERVICES: &[Variables] = &[
    Variables {
        sign: "GITHUB_ACTIONS",
        title: &["GITHUB_WORKFLOW", "GITHUB_JOB"],
        remote: &["GITHUB_SERVER_URL", "GITHUB_REPOSITORY"],
        commit: "GITHUB_SHA",
        folder: "GITHUB_WORKSPACE",
        summary: Some("GITHUB_STEP_SUMMARY"),
        takes_annotations: true,
    },
    Variables {
        sign: "GITLAB_CI",
        title: &["CI_JOB_NAME"],
        remote: &["CI_PROJECT_URL"],
        commit: "CI_COMMIT_SHA",
        folder: "CI_PROJECT_DIR",
        summary: None,
        takes_annotations: false,
    },
    Variables {
        sign: "JENKINS_URL",
        title: &["JOB_NAME", "STAGE_NAME"],
        remote: &["GIT_URL"],
        commit: "GIT_COMMIT",
        folder: "WORKSPACE",
        summary: None,
        takes_annotations: false,
    },
    Variables {
        sign: "TF_BUILD",
        title: &["BUILD_DEFINITIONNAME", "SYSTEM_JOBDISPLAYNAME"],
        remote: &["BUILD_REPOSITORY_URI"],
        commit: "BUILD_SOURCEVERSION",
        folder: "BUILD_REPOSITORY_LOCALPATH",
        summary: None,
        takes_annotations: false,
    },
    Variables {
        sign: "BUILDKITE",
        title: &["BUILDKITE_PIPELINE_SLUG", "BUILDKITE_LABEL"],
        remote: &["BUILDKITE_REPO"],
        commit: "BUILDKITE_COMMIT",
        folder: "BUILDKITE_BUILD_CHECKOUT_PATH",
        summary: None,
        takes_annotations: false,
    },
    Variables {
        sign: "CIRCLECI",
        title: &["CIRCLE_JOB"],
        remote: &["CIRCLE_REPOSITORY_URL"],
        commit: "CIRCLE_SHA1",
        folder: "CIRCLE_WORKING_DIRECTORY",
        summary: None,
        takes_annotations: false,
    },
];

/// What a service says of the job that a command runs in. Outside CI it is empty.
#[derive(Default)]
pub struct Job {
    /// What the service calls it.
    pub title: Option<String>,
    /// The repository's address, which may hold a password.
    pub remote: Option<String>,
    /// The commit that it is for.
    pub commit: Option<String>,
    /// Where the repository is checked out.
    pub folder: Option<String>,
    /// A file to append a report to.
    pub summary_file: Option<String>,
    /// Whether the service reads [`annotations`](super::annotations) in its output.
    pub takes_annotations: bool,
}

impl Job {
    /// `variable` gives the value of an environment variable.
    pub fn of(variable: impl Fn(&str) -> Option<String>) -> Self {
        let value = |name: &str| variable(name).filter(|value| !value.is_empty());
        let is_running = |service: &&Variables| value(service.sign).is_some_and(|sign| sign != "false");
        let Some(service) = SERVICES.iter().find(is_running) else { return Self::default() };
        let title: Vec<_> = service.title.iter().filter_map(|name| value(name)).collect();
        let remote: Option<Vec<_>> = service.remote.iter().map(|name| value(name)).collect();
        Self {
            title: (!title.is_empty()).then(|| title.join(" / ")),
            remote: remote.map(|parts| parts.join("/")),
            commit: value(service.commit),
            folder: value(service.folder),
            summary_file: service.summary.and_then(value),
            takes_annotations: service.takes_annotations,
        }
    }
}
