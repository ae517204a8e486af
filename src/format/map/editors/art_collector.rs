//! Keeps a fault in a map's art from stopping the map from being played.

use crate::format::Files;
use crate::format::map::model::art::MapArt;
use crate::rules::Problem;

/// Runs the parts of a map reader that read only art. It skips them if art isn't wanted, and holds back their errors.
pub struct ArtCollector {
    is_wanted: bool,
    first_fault: Option<Problem>,
}

impl ArtCollector {
    /// Makes a collector for one map. It skips all the art if `files` says that the level won't be drawn.
    pub fn new(files: &Files) -> Self {
        Self { is_wanted: !files.skips_pixels, first_fault: None }
    }

    /// Calls `read` to read some of a map's art, and returns the result if it succeeds.
    ///
    /// A fault in the art mustn't stop the map from being played, so an error is only stored, for `finish` to return.
    /// `read` isn't called if art isn't wanted, or after an earlier failure.
    pub fn collect<T>(&mut self, read: impl FnOnce() -> Result<T, Problem>) -> Option<T> {
        if !self.is_wanted || self.first_fault.is_some() {
            return None;
        }
        read().map_err(|problem| self.first_fault = Some(problem)).ok()
    }

    /// Ends the reading of a map's art. Calls `read` for the settings of the whole map, such as its background colour.
    ///
    /// Returns those settings, or else the first error that any of the art gave. If art isn't wanted, returns the
    /// defaults.
    pub fn finish(mut self, read: impl FnOnce() -> Result<MapArt, Problem>) -> Result<MapArt, Problem> {
        let art = self.collect(read);
        match self.first_fault {
            Some(problem) => Err(problem),
            None => Ok(art.unwrap_or_default()),
        }
    }
}
