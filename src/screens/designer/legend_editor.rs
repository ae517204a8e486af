//! Edits the legend file of the map in play, with undo.
//!
//! The file on disk is the source of truth. The editor asks the host to write each change, and the host then reads the
//! map back and sends it to the editor. What the roles view shows is therefore always what the files say.

use std::collections::BTreeSet;

use crate::format::RoleMap;
use crate::format::edits::{LegendEdit, apply_edits};
use crate::rules::Problem;
use crate::screens::request::{LegendRewrite, Request};

/// The state of the changes that the designer makes to a map's legend from inside the game.
#[derive(Default)]
pub struct LegendEditor {
    /// The most recent version of the map that could be read.
    pub map: Option<Box<RoleMap>>,
    /// What is wrong with the map or its legend at the moment. While there is a problem, no edit can be made.
    pub problem: Option<Problem>,
    /// The legend's keys that the designer wrote by hand. The editor never removes these.
    pub hand_written_keys: BTreeSet<String>,
    /// The text that the legend file will have once all requested changes are made. `None` means that there is no file.
    expected_text: Option<String>,
    /// The text of the legend file before each change, with the latest last. `None` means that there was no file.
    undo_stack: Vec<Option<String>>,
    /// The number of requests to read the map that have not been answered yet.
    reads_in_progress: u32,
    /// Edits to make as soon as the map has been read.
    queued_edits: Vec<LegendEdit>,
}

impl LegendEditor {
    /// Asks the host program to read the map again, with its legend, the file that says what a map's tiles and objects
    /// are. The answer arrives in `receive_map`.
    pub fn request_map(&mut self, requests: &mut Vec<Request>) {
        self.reads_in_progress += 1;
        requests.push(Request::ReadRoleMap(None));
    }

    /// Takes the host program's answer to a request to read the map and its legend, the file that says what a map's
    /// tiles and objects are.
    ///
    /// Any edits that were waiting for the answer are then made. The answer is ignored if a newer one is on its way.
    pub fn receive_map(&mut self, result: Result<Box<RoleMap>, Problem>, requests: &mut Vec<Request>) {
        self.reads_in_progress = self.reads_in_progress.saturating_sub(1);
        if self.reads_in_progress > 0 {
            return;
        }
        let queued_edits = std::mem::take(&mut self.queued_edits);
        let map = match result {
            Ok(map) => map,
            Err(problem) => {
                self.problem = Some(problem);
                return;
            }
        };
        if self.expected_text != map.legend_text {
            // Another program has changed the legend. Undoing one of our changes would also undo that one.
            self.undo_stack.clear();
            self.expected_text = map.legend_text.clone();
            self.hand_written_keys = map.legend_keys();
        }
        self.problem = None;
        self.map = Some(map);
        self.edit(&queued_edits, requests);
    }

    /// Asks the host program to read the map again, and then applies `edits` to its legend, the file that says what a
    /// map's tiles and objects are. Use this when the editor's copy may be out of date.
    pub fn reread_then_edit(&mut self, edits: Vec<LegendEdit>, requests: &mut Vec<Request>) {
        self.queued_edits = edits;
        self.request_map(requests);
    }

    /// Applies `edits` to the legend, the file that says what a map's tiles and objects are, and asks the host program
    /// to write the result. The edits are one change for undo. Nothing is written if the edits change nothing, or while
    /// the files have a problem.
    pub fn edit(&mut self, edits: &[LegendEdit], requests: &mut Vec<Request>) {
        if edits.is_empty() || self.problem.is_some() {
            return;
        }
        match apply_edits(self.expected_text.as_deref().unwrap_or_default(), edits) {
            Ok(new_text) if Some(&new_text) == self.expected_text.as_ref() => {}
            Ok(new_text) => {
                self.undo_stack.push(self.expected_text.clone());
                self.request_write(Some(new_text), requests);
            }
            Err(problem) => self.problem = Some(problem),
        }
    }

    /// Returns whether there is a change to undo, and the files are in a state that allows it.
    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty() && self.problem.is_none()
    }

    /// Asks the host to put the legend file back as it was before the last change, if there is a change to undo.
    pub fn undo(&mut self, requests: &mut Vec<Request>) {
        if self.can_undo()
            && let Some(previous_text) = self.undo_stack.pop()
        {
            self.request_write(previous_text, requests);
        }
    }

    /// Asks the host to replace the legend file's text with `new_text`, or to delete the file if that is `None`, and
    /// then to read the map again.
    fn request_write(&mut self, new_text: Option<String>, requests: &mut Vec<Request>) {
        let Some(map) = &self.map else { return };
        let before = std::mem::replace(&mut self.expected_text, new_text.clone());
        self.reads_in_progress += 1;
        requests.push(Request::ReadRoleMap(Some(LegendRewrite {
            path: map.legend_path.clone(),
            before,
            after: new_text,
        })));
    }
}
