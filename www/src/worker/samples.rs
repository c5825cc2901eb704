//! The logs that the empty page offers. All are made from one, so that they add little to the download.

use buildfold_www::protocol::Sample;
use js_sys::Array;
use web_sys::File;

pub const FAILED: &str = include_str!("../../sample.log");

/// The sample's files.
pub fn files(sample: Sample) -> Array {
    let logs = match sample {
        Sample::Failure => vec![("sample.log".into(), FAILED.into())],
        Sample::Baseline => vec![("last-good.log".into(), succeeded())],
        Sample::Batch => rebuild(),
    };
    let file = |(name, text): (String, String)| File::new_with_str_sequence(&Array::of1(&text.into()), &name).ok();
    logs.into_iter().filter_map(file).collect()
}

/// The build before: an older compiler, and a header that was still found.
fn succeeded() -> String {
    let ending = "[  145s] [100%] Built target frob\n[  145s] + exit 0\n\
        [  146s] Executing(%install): /bin/sh -e /var/tmp/rpm-tmp.Qx81Lm\n[  147s] + exit 0\n\
        [  148s] Wrote: /home/abuild/rpmbuild/RPMS/x86_64/frob-1.2-1.x86_64.rpm\n\
        [  149s] worker7 finished \"build frob.spec\" at Tue Mar  3 10:02:29 UTC 2026.\n";
    let log = before_line_with("pass.cpp: In function") + ending;
    log.replace("gcc-12.2.0-14", "gcc-12.1.0-3").replace("frob_gpu.h - not found", "frob_gpu.h - found")
}

fn rebuild() -> Vec<(String, String)> {
    let failed_early = |reason: &str| {
        let ending = "[   30s] worker7 failed \"build frob.spec\" at Tue Mar  3 10:00:30 UTC 2026.\n";
        before_line_with("Executing(%prep)") + reason + ending
    };
    let lacking = |name| {
        failed_early(&format!(
            "[   30s] error: Failed build dependencies:\n[   30s] \t{name} is needed by frob-1.2-1.x86_64\n"
        ))
    };
    let offline = failed_early(
        "[   30s] Executing(%prep): /bin/sh -e /var/tmp/rpm-tmp.Qx81Lm\n\
        [   30s] fatal: unable to access 'https://git.example.org/frob.git/': Could not resolve host: git.example.org\n\
        [   30s] error: Bad exit status from /var/tmp/rpm-tmp.Qx81Lm (%prep)\n",
    );
    let kinds = [
        (offline, &["wibble", "wobble-data"][..]),
        (FAILED.into(), &["frob", "grault"]),
        (lacking("wibble-devel"), &["plugh", "xyzzy", "thud"]),
        (lacking("plugh-devel"), &["waldo"]),
        (lacking("libquux-devel"), &["corge"]),
        (succeeded(), &["garply", "fred", "baz", "qux"]),
    ];
    let mut logs = Vec::new();
    for (text, packages) in kinds {
        logs.extend(packages.iter().map(|package| (format!("rebuild/{package}.log"), text.replace("frob", package))));
    }
    logs
}

fn before_line_with(text: &str) -> String {
    FAILED.split_inclusive('\n').take_while(|line| !line.contains(text)).collect()
}
