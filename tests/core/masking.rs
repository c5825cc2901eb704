//! What is masked, what is not, and where.

use buildfold_core::report::link::Link;
use buildfold_core::report::share::{self, Excerpt, Target, Whereabouts, job_summary};
use buildfold_core::secrets::Masker;
use buildfold_core::view::Filter;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::sharing::{draft, fragment};
use crate::viewing::settled;
use crate::{fixture, read, rules, summary, text};

const SECRET: &str = "Zq81xLm3Pw0Rt5Yv7Bn2";

fn masked(text: &str) -> String {
    let mut masker = Masker::new(&rules());
    let found = masker.learn(text.as_bytes());
    String::from_utf8(masker.hide(text.as_bytes(), found).into()).unwrap()
}

/// `§` stands for the secret.
fn assert_masks(secret: &str, lines: &[&str]) {
    let faults = lines.iter().map(|line| (masked(&line.replace('§', secret)), line.replace('§', "[masked]")));
    let faults: Vec<_> = faults.filter(|(got, wanted)| got != wanted).map(|(got, _)| got).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_password_is_masked_by_its_name_even_if_it_is_a_word() {
    assert_masks(
        "sesame",
        &[
            "+ PGPASSWORD=§ psql",
            "  DB_PASS: §",
            "[10:00:00] password: §",
            r#"{"user": "ci", "clientSecret": "§"}"#,
            r#"-d "{\"password\":\"§\"}""#,
            "'password' => '§',",
            "<password>§</password>",
            r#"<add key="ClearTextPassword" value="§" />"#,
            "Uid=sa;Pwd=§;Database=frob",
            "jdbc:postgresql://db/frob?user=ci&password=§&ssl=true",
            "keytool -storepass § -list",
            "mvn -Dgpg.passphrase=§ deploy",
            "ENV ADMIN_PASSWORD §",
            "TEST_DB_PASSWORD=§",
            "- name: DB_PASSWORD\n  value: §",
            r#"{"name":"DB_PASSWORD","value":"§"}"#,
            "Command '['frobctl', '--password', '§']' returned 1",
            r#"Config { password: Some("§") }"#,
            "{'password': b'§'}",
            "redis://:§@cache:6379",
        ],
    );
}

#[test]
fn a_variables_password_may_look_like_anything() {
    for password in ["Summer(2024)", "john.smith", "ab'cdef99", "ab;cd=Xy99"] {
        assert_masks(password, &["+ DB_PASSWORD=§ ./run"]);
    }
}

#[test]
fn a_token_is_masked_by_its_name_or_shape() {
    assert_masks(
        SECRET,
        &[
            "+ export NPM_TOKEN=§",
            "SECRET_KEY_BASE=§",
            "STRIPE_KEY=§",
            "FROB_PROJECT_TOKEN=§",
            "GPG_KEY=§",
            r#"{"auth": "§"}"#,
            "the token is §.",
            "npm config set //registry.example.org/:_authToken §",
            "tool --api-key § --verbose",
            "curl -H 'Authorization: Bearer §' -H 'X-Auth-Token: §'",
            "-----BEGIN RSA PRIVATE KEY-----\n§\n§\n-----END RSA PRIVATE KEY-----",
            "[ 1s] -----BEGIN PGP PRIVATE KEY BLOCK-----\n[ 1s] \n[ 1s] §\n",
            r#""-----BEGIN PRIVATE KEY-----\n§\n-----END PRIVATE KEY-----\n""#,
        ],
    );
}

#[test]
fn what_explains_a_failure_is_never_masked() {
    assert_masks(
        "",
        &[
            "a.c:1:9: error: expected ';' before '}' token",
            "lib/token.c:40:1: warning: unused",
            "tests/secret_test.rb:12:in `run'",
            "FAILED tests/test_token.py::test_refresh2 - KeyError: 'password'",
            "--- PASS: TestToken2 (0.00s)",
            "PASS: tests/key1.sh",
            "PASS=12 FAIL=0",
            "checking for getpass... yes",
            "-DHAVE_GETPASS=1 -DWITH_SECRET=ON",
            "undefined reference to `sk_X509_NAME_ENTRY_pop_free'",
            "Installing libsecret-devel-0.21.4-2.fc40.x86_64 glibc-devel-2.38-16.fc39.x86_64",
            "Downloading org.example:frob-secret:1.2.3",
            "error: bad credentials: denied",
            "unexpected token: NEWLINE",
            "    client = Client(token=self.token, password=password)",
            "    let secret = read_secret(path)?;",
            "PASSWORD_FILE=/run/secrets/db PWD=/build/frob",
            "TOKEN=${{ secrets.TOKEN }} PASSWORD=$PASSWORD API_KEY=***",
            "WARNING! Using --password via the CLI is insecure.",
            "pulling docker://frob:v2@sha256:9f8e7d6c5b4a3928",
            "GET http://registry:4873/@frob/core",
            "docker run -p 8080:80 --user 1000:1000 mysql",
            "Cache restored from key: Linux-gradle-9f8e7d6c5b4a39281706",
            "Package versions: base-passwd_3.6.8 bash_5.3-2",
            "Unpacking libsecret-1-0:amd64 (0.21.4-1) and passwd amd64",
            "erlc frob_password.erl frob_md5.erl",
            "PWD=/<<BUILDDIR>>/frob",
            "-plugin-opt=-pass-through=-lgcc_s",
            "$ export GH_TOKEN=[secure]",
            "  server-password: MAVEN_PASSWORD",
            "pip install --user git+https://example.org/frob.git",
            "Context password: ...",
            "    self.password = new_password",
            "  password: String",
            "ERROR: GITHUB_TOKEN: Unauthorized",
            "DB_PASSWORD: missing",
            "docker build --secret id=npmrc,src=.npmrc .",
            "opt pass=instcombine",
            "KeyError: ('password', 'user')",
            "cache-key: linux-9f8e7d6c5b4a39281706",
            "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        ],
    );
}

#[test]
fn a_value_that_is_found_once_is_masked_everywhere() {
    assert_masks(SECRET, &["deploy §\nTOKEN=§\nrefused: x§y"]);
    assert_eq!(
        masked("PASSWORD=wibble\nlogin as wibble\n/home/wibble/a.c"),
        "PASSWORD=[masked]\nlogin as [masked]\n/home/wibble/a.c"
    );
    assert_eq!(masked("PASSWORD=failed\nit failed"), "PASSWORD=[masked]\nit failed");
}

#[test]
fn an_escape_neither_hides_a_secret_nor_is_lost() {
    assert_eq!(masked("PASSWORD=\x1b(B\x1b[mhunter22"), "PASSWORD=\x1b(B\x1b[m[masked]");
    assert_eq!(masked("P\0A\0S\0S\0=\0a\0b\0c\0"), "P\0A\0S\0S\0=\0[masked]\0\0\0");
    assert_eq!(
        masked(&format!("\x1b[1mTOKEN\x1b[m=\x1b[31m{SECRET}\x1b[m")),
        "\x1b[1mTOKEN\x1b[m=\x1b[31m[masked]\x1b[m"
    );
    assert_eq!(masked(&format!("gh\x1b[1mp_{SECRET} ok")), "[masked]\x1b[1m ok");
}

#[test]
fn a_no_break_space_is_masked_around_as_a_space_is() {
    for line in ["API_TOKEN = § ©", "\x1b[1mAuthorization: \x1b[mBearer §", "curl --password § \x1b[mx", "TOKEN=§ now"]
    {
        let line = line.replace(' ', "\u{A0}");
        assert_eq!(masked(&line.replace('§', SECRET)), line.replace('§', "[masked]"));
    }
}

#[test]
fn the_environment_gives_secrets_by_their_names() {
    let mut masker = Masker::new(&rules());
    let variables = [
        ("DEPLOY_TOKEN", "tangerine"),
        ("DATABASE_URL", "postgres://ci:hunter22@db/frob"),
        ("TEST_DB_PASSWORD", "$ecret***99"),
        ("TOKEN_FILE", "frobnicator"),
        ("SSH_AUTH_SOCK", "/tmp/agent.42"),
        ("USE_PASSWORD", "enabled"),
    ];
    for (name, value) in variables {
        masker.learn_variable(name, value);
    }
    let line = "tangerine hunter22 $ecret***99 frobnicator /tmp/agent.42 enabled";
    assert_eq!(masker.mask(line), "[masked] [masked] [masked] frobnicator /tmp/agent.42 enabled");
    assert_eq!(masker.take_count(), 3);
}

#[test]
fn a_secret_leaves_in_no_excerpt_or_report() {
    let log = read(format!("TOKEN={SECRET}\n{}a.c:1:1: error: {SECRET} was refused\n", "work\n".repeat(50)));
    let draft = draft(&log, Target::Lines(52, 52), None);
    let carried = text(&Excerpt::unpack(&Link::parse(fragment(&draft)), &rules()).unwrap().build);
    for leaving in [carried, draft.carried.unwrap(), draft.report] {
        assert!(leaving.contains("[masked] was refused") && !leaving.contains(SECRET), "{leaving}");
    }
    assert_eq!(draft.masked, 1);
}

#[test]
fn a_phase_id_holds_no_secret_and_an_older_one_still_leads_there() {
    let log = read("Step 1/2 : FROM frob\nStep 2/2 : RUN git clone https://ci:hunter22@example.org/a\nCloning\n");
    let id = summary(&log).phases[1].id.clone();
    assert_eq!(id, "run-git-clone-https-ci-masked-example.org-a");
    let older = id.replace("masked", "hunter22");
    let mut view = settled(&log);
    view.follow(&log, &Link::parse(&format!("phase={older}&only={older}"))).unwrap();
    let link = view.link(&log);
    assert_eq!((link.phase, link.filter), (Some(id.clone()), Filter::Phase(id)));
}

#[test]
fn a_link_names_lines_in_place_of_a_phase_whose_title_has_a_known_secret() {
    let log = read("Step 1/2 : ENV PASSWORD hunter22\nStep 2/2 : RUN deploy hunter22\nDeploying\n");
    let draft = draft(&log, Target::Phase(2), Some("https://example.org/a.log"));
    assert!(fragment(&draft).starts_with("L2-L3") && !draft.report.contains("hunter22"), "{draft:?}");
}

#[test]
fn a_search_for_a_part_of_a_secret_is_left_out_of_a_link() {
    let log = read(format!("TOKEN={SECRET}\n"));
    let at = Whereabouts { holder: Some("https://example.org/a.html".into()), ..Whereabouts::default() };
    let link = |text| {
        share::draft(&log, Link::parse(&format!("q={text}")), Target::Current, &at, &[], Some(&mut log.masker())).link
    };
    assert!(link("TOKEN").unwrap().contains("q=") && !link(&SECRET[..12]).unwrap().contains("q="));
}

#[test]
fn a_title_is_masked_before_it_is_cut() {
    let padding = "x".repeat(85);
    let log = read(format!("Step 1/1 : RUN {padding} git clone https://ci:{SECRET}@example.org/a\nCloning\n"));
    assert!(summary(&log).phases[0].title.contains(&SECRET[..6]));
    assert!(!job_summary(&log, "a.log", Some(&mut log.masker())).contains(&SECRET[..4]));
}

#[test]
fn masking_changes_no_conclusion() {
    for name in ["gitlab", "travis", "buildkite", "github-buildkit", "sbuild"] {
        let raw = String::from_utf8(fixture(name)).unwrap().replace("frob", "hunter22") + "\nPASSWORD=hunter22\n";
        let [before, after] = [read(&raw), read(masked(&raw))].map(|log| {
            let summary = summary(&log);
            let phases: Vec<_> = summary.phases.iter().map(|phase| (phase.first_line, phase.last_line)).collect();
            (summary.lines, summary.outcome, summary.cause.map(|cause| cause.line), phases)
        });
        assert_eq!(before, after, "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn masking_keeps_every_line_and_word(text in "(PASSWORD|token|=|: | |'|\"|\n|\x1b\\[1m|é|\u{A0}|://|@|Zq81xLm3Pw|-p|login|\\.|\\)){0,30}") {
        let shape = |text: &str| -> Vec<_> {
            text.replace("\x1b[1m", "").split('\n').map(|line| line.split_ascii_whitespace().count()).collect()
        };
        prop_assert_eq!(shape(&masked(&text)), shape(&text));
    }
}
