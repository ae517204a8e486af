//! Corrects the legend of the map in play, with undo. The file is the truth: each change is written, and then read back.

use std::collections::BTreeSet;

use crate::format::RoleMap;
use crate::format::edits::{LegendEdit, apply_edits};
use crate::rules::Problem;
use crate::screens::request::{LegendRewrite, Request};

#[derive(Default)]
pub struct Corrector {
    /// The last that could be read.
    pub chart: Option<Box<RoleMap>>,
    /// What is wrong with the files as they are now.
    pub problem: Option<String>,
    /// The legend's keys that weren't written from here.
    pub users_keys: BTreeSet<String>,
    /// What the legend should hold by now, and what it held before each change.
    text: Option<String>,
    undo: Vec<Option<String>>,
    /// Charts that are on their way.
    awaited: u32,
    /// To be made once they have come.
    pending: Vec<LegendEdit>,
}

impl Corrector {
    /// Asks for the map as it is now.
    pub fn refresh(&mut self, requests: &mut Vec<Request>) {
        self.awaited += 1;
        requests.push(Request::ReadRoleMap(None));
    }

    pub fn hear(&mut self, chart: Result<Box<RoleMap>, Problem>, requests: &mut Vec<Request>) {
        self.awaited = self.awaited.saturating_sub(1);
        if self.awaited > 0 {
            return;
        }
        self.problem = chart.as_ref().err().map(Problem::headline);
        let pending = std::mem::take(&mut self.pending);
        let Ok(chart) = chart else { return };
        if self.text != chart.legend_text {
            // Someone else has written it, and an undo would take that away.
            (self.text, self.users_keys) = (chart.legend_text.clone(), chart.legend_keys());
            self.undo.clear();
        }
        self.chart = Some(chart);
        self.correct(&pending, requests);
    }

    /// Reads the files again, and then makes `edits`.
    pub fn refresh_and_correct(&mut self, edits: Vec<LegendEdit>, requests: &mut Vec<Request>) {
        self.pending = edits;
        self.refresh(requests);
    }

    pub fn correct(&mut self, edits: &[LegendEdit], requests: &mut Vec<Request>) {
        if edits.is_empty() || self.problem.is_some() {
            return;
        }
        match apply_edits(self.text.as_deref().unwrap_or_default(), edits) {
            Ok(text) if Some(&text) == self.text.as_ref() => {}
            Ok(text) => {
                self.undo.push(self.text.clone());
                self.write(Some(text), requests);
            }
            Err(problem) => self.problem = Some(problem.headline()),
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty() && self.problem.is_none()
    }

    pub fn undo(&mut self, requests: &mut Vec<Request>) {
        let can_undo = self.can_undo();
        self.undo.pop_if(|_| can_undo).into_iter().for_each(|text| self.write(text, requests));
    }

    fn write(&mut self, after: Option<String>, requests: &mut Vec<Request>) {
        let Some(chart) = &self.chart else { return };
        let (path, before) = (chart.legend_path.clone(), std::mem::replace(&mut self.text, after.clone()));
        self.awaited += 1;
        requests.push(Request::ReadRoleMap(Some(LegendRewrite { path, before, after })));
    }
}
