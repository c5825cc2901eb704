//! `buildfold triage`.

mod json;

use anyhow::{Result, anyhow, ensure};
use buildfold_core::batch::Digest;

use crate::arguments::{Form, Input};
use crate::formats::Formats;
use crate::messages::warn;
use crate::survey::Survey;
use crate::{files, masking, print};

pub fn print(input: &Input, form: &Form, may_mask: bool) -> Result<()> {
    let reading = &input.reading;
    ensure!(reading.file.is_none() && reading.exit_code.is_none(), "--file and --exit-code are for a single log");
    let is_masked = may_mask && (form.markdown || form.csv);
    let formats = Formats::load(&reading.formats, is_masked)?;
    let name = reading.title.clone().unwrap_or_else(|| files::name(&input.paths));
    let mut survey = Survey { batch: files::gather(&input.paths)?, name, options: reading.options() };
    let summaries = survey.read(&formats.own, &|build| {
        let digest =
            if is_masked { Digest::masked(build, masking::masker(build.log().rules())) } else { Digest::of(build) };
        (digest, form.json.then(|| json::summary(build)))
    });
    let triage = survey.batch.triage();
    if triage.jobs.is_empty() {
        let reason = survey.batch.most_urgent().err().unwrap_or_default();
        return Err(anyhow!(reason).context(files::label(&input.paths)));
    }
    if !(form.json || form.markdown || form.csv) {
        return print::coloured(&print::triage(&triage, &survey.name));
    }
    let mut masker = is_masked.then(|| masking::masker(&formats.rules));
    for notice in survey.batch.notices_beside(None) {
        warn(&notice);
    }
    if form.markdown {
        print::data(triage.markdown(&survey.name, masker.as_mut()).trim_end())
    } else if form.csv {
        print::data(triage.csv(masker.as_mut()).trim_end())
    } else {
        json::print(&survey, &triage, &summaries)
    }
}
