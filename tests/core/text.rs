//! From bytes to lines.

use buildfold_core::{Error, LineBreaks, Log, Options};

use crate::{read, summary, text};

fn numbered(log: &str) -> Vec<(u32, String)> {
    read(log).store().lines(1..u32::MAX).map(|line| (line.number(), line.text().into())).collect()
}

#[test]
fn lines_are_as_a_terminal_showed_them() {
    let cases = [
        ("\x1b[01;31m\x1b[Kred\x1b[m\x1b(B plain\n", "red plain\n"),
        ("10%\r55%\r100%\nok", "100%\nok\n"),
        ("a long frame\rshort\x1b[K\n", "short\n"),
        ("abcdef\rXY\n", "XYcdef\n"),
        ("spin |\x08/\x08-\n", "spin -\n"),
        ("one\r\ntwo\r\r\nthree\n", "one\ntwo\nthree\n"),
        ("a\x1b[3Cb\x1b[1Gc\n", "c   b\n"),
        ("a\u{A0}b ©\u{9B}\n", "a b ©\u{9B}\n"),
        ("gone\ra\u{A0}b ©\u{9B}\n", "a b ©\u{9B}\n"),
        ("é\0\0\x07ü\u{FEFF}\u{FFFD}\n", "éü\u{FFFD}\n"),
        ("\x1b]0;title\x07\x1b[?2026hshown\x1b[?2026l\n", "shown\n"),
        ("\x1b]8;;never ended\nnext\n", "\nnext\n"),
        ("\x1b[8mha:////AAAA\x1b[0m[Pipeline] sh\n", "[Pipeline] sh\n"),
        ("output travis_fold:end:x\r\x1b[0Kmore\n", "output more\n"),
        ("[   12s] 10%\r99%\n", "[   12s] 99%\n"),
        ("kept\n\x1b[2J\x1b[Hcleared\n", "kept\ncleared\n"),
    ];
    for (written, shown) in cases {
        assert_eq!(text(&read(written)), shown, "{written:?}");
    }
}

#[test]
fn a_repainted_display_ends_as_its_last_frame_under_that_frames_numbers() {
    let log = "start\na 1\nb 1\n\x1b[2A\x1b[Ka 2\n\x1b[Kb 2\nend\n";
    assert_eq!(numbered(log), [(1, "start".into()), (4, "a 2".into()), (5, "b 2".into()), (6, "end".into())]);
    assert_eq!(read(log).log().line_count(), 6);
}

#[test]
fn a_row_updated_out_of_turn_keeps_its_place() {
    assert_eq!(text(&read("a 1\nb 1\n\x1b[2A\x1b[2Ka 2\r\x1b[2Bend\n")), "a 2\nb 1\nend\n");
}

#[test]
fn an_error_that_a_progress_display_erases_is_kept() {
    let log = read("[1/3] a\na.c:1:1: error: no\n\x1b[2A\x1b[J[2/3] b\nmake: *** [all] Error 1\n");
    assert_eq!(text(&log), "a.c:1:1: error: no\n[2/3] b\nmake: *** [all] Error 1\n");
    assert_eq!(summary(&log).cause.map(|cause| (cause.line, cause.text)), Some((2, "a.c:1:1: error: no".into())));
    let repainted = read("error: 1 left\n\x1b[A\x1b[2Kerror: 2 left\n");
    assert_eq!(text(&repainted), "error: 2 left\n");
}

#[test]
fn a_jump_of_the_cursor_keeps_texts_apart_and_a_status_bar_out() {
    assert_eq!(text(&read("one\x1b[3;1Htwo\x1b[3;6Hthree\x1b[9dfour\r\x1b[Kfive\n")), "one two  three five\n");
    assert_eq!(text(&read("Get\x1b7\x1b[24;0fProgress: [ 20%]\x1b8ting frob\n")), "Getting frob\n");
}

#[test]
fn carriage_returns_end_lines_only_where_no_line_feed_does() {
    let log = read("cc -c x.c\rx.c:1:1: error: no\rmake: *** [all] Error 1\r");
    assert_eq!((log.log().line_breaks(), log.log().line_count()), (LineBreaks::Returns, 3));
    assert_eq!(text(&read("get 5%\rget 60%\rget 100%\r")), "get 100%\n");
}

#[test]
fn a_long_line_is_left_alone() {
    let commands = (0..300).map(|number| format!("gcc -O2 -c f{number}.c")).collect::<Vec<_>>();
    let flags = (0..9000).map(|number| format!("-I/usr/include/lib{number}")).collect::<Vec<_>>();
    for line in [commands.join(" && "), commands.join("; "), format!("cc {}", flags.join(" "))] {
        assert_eq!(read(line).log().line_count(), 1);
    }
}

#[test]
fn a_flattened_log_can_be_had_as_it_came() {
    let flat = "[ 1s] + make ".repeat(40);
    assert_eq!(read(&flat).log().line_count(), 40);
    let log = crate::read_with(flat.as_bytes(), Options { as_it_came: true, ..Options::default() });
    assert_eq!(text(&log), flat + "\n");
}

#[test]
fn bytes_that_are_not_utf8_are_marked_and_reported() {
    let log = read(b"caf\xE9\n");
    assert_eq!((text(&log).as_str(), log.log().has_invalid_bytes()), ("caf\u{FFFD}\n", true));
}

#[test]
fn what_is_not_a_log_is_refused() {
    let refusal = |bytes: &[u8]| Log::from_bytes(bytes, Options::default(), &crate::rules()).err();
    assert_eq!(refusal(b""), Some(Error::Empty));
    assert_eq!(refusal(b"\n\n"), Some(Error::Empty));
    assert_eq!(refusal(&[0; 5000]), Some(Error::Binary));
    assert_eq!(refusal(&(0..=255).cycle().take(5000).collect::<Vec<u8>>()), Some(Error::Binary));
}

#[test]
fn a_time_that_a_program_printed_is_no_prefix() {
    let log = read("fetching\nconnecting\n2026-03-03 10:00:00 ERROR 404: Not Found.\ndone\n");
    assert_eq!(log.store().line(3).shown(), "2026-03-03 10:00:00 ERROR 404: Not Found.");
    assert_eq!(summary(&log).seconds, None);
}

#[test]
fn a_time_of_day_runs_on_past_midnight() {
    assert_eq!(summary(&read("23:59:58 one\n00:00:03 two\n")).seconds, Some(5.0));
}

#[test]
fn a_prefix_ends_at_its_bracket_if_no_space_follows() {
    let log = read("[10:00:00] : TeamCity server version is 2025.3\n[10:00:06] :\t [Step 1/2]échec\n");
    assert_eq!(log.store().line(2).message(), "échec");
}
