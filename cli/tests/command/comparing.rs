//! A comparison in a terminal.

use crate::printed;

#[test]
fn a_long_comparison_is_cut_around_the_cause_and_says_what_is_left_out() {
    let log = |release: u32| -> String {
        let step =
            |index| format!("##[group]Run step{index}\n##[endgroup]\nSetting up frob{index} ({release}.0) ...\n");
        (0..500).map(step).collect()
    };
    let good = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&good, log(1)).unwrap();
    let bad = log(2) + "a.c:1:1: error: no\n##[error]Process completed with exit code 2.\n";
    let text = printed(&["compare", good.path().to_str().unwrap(), "-"], &bad);
    assert!(text.starts_with("Most likely to matter\n") && text.lines().count() < 80, "{text}");
    for expected in ["490 more changes", " more phases", "482 earlier lines", "a.c:1:1: error: no"] {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
}
