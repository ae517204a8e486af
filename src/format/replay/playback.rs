//! Plays a replay again, and says whether it is still the run that was recorded.

use std::sync::Arc;

use super::Replay;
use crate::rules::{GameState, Level, RULES_VERSION, Status, cell_of, step_into};

/// A replay that has been run to its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Playback {
    /// The last state.
    pub end: GameState,
    /// What has changed since it was recorded, and where the run first differs. Empty if it is the same run.
    pub report: Vec<String>,
    /// Whether the level's digest or a checksum differs, or the recording has lost some of itself.
    pub differs: bool,
}

impl Replay {
    /// Runs the inputs on `level`, up to their end or a win, and shows each new state to `each`.
    pub fn play(&self, level: Arc<Level>, mut each: impl FnMut(&GameState)) -> Playback {
        let mut report = self.changes(&level);
        let level_differs = self.digest.is_some_and(|digest| digest != level.digest());
        let first = self.first_state(level);
        let (mut state, mut spare) = (&mut first.clone(), &mut { first });
        let (mut inputs, mut checksums) = (self.tape.inputs(), self.checksums.iter().peekable());
        let (mut agreed, mut difference) = (0, None);
        loop {
            while let Some(&(tick, checksum)) = checksums.next_if(|&&(tick, _)| tick == state.tick()) {
                if difference.is_none() && checksum == state.checksum() {
                    agreed = tick;
                } else if difference.is_none() {
                    let cell = cell_of(state.guy().body().centre());
                    difference = Some(format!(
                        "the run first differs after tick {agreed} and by tick {tick}, with the guy now at {cell}"
                    ));
                }
            }
            let Some(buttons) = inputs.next().filter(|_| state.status() != Status::Won) else { break };
            step_into(state, buttons, spare);
            std::mem::swap(&mut state, &mut spare);
            each(state);
        }
        if let (None, Some((recorded, _))) = (&difference, checksums.last()) {
            let now = state.tick();
            difference =
                Some(format!("the run first differs after tick {agreed}: it ends at tick {now}, not {recorded}"));
        }
        let differs = level_differs || difference.is_some();
        let unaffected = !report.is_empty() && !self.checksums.is_empty();
        report.extend(difference.or_else(|| unaffected.then(|| "every checksum along the run still agrees".into())));
        let loss = self.damage();
        let differs = differs || loss.is_some();
        Playback { end: state.clone(), differs, report: loss.into_iter().chain(report).collect() }
    }

    fn changes(&self, level: &Level) -> Vec<String> {
        let mut changes = Vec::new();
        if let Some(rules) = self.rules.filter(|&rules| rules != RULES_VERSION) {
            changes
                .push(format!("the rules have changed since this was recorded: version {rules}, now {RULES_VERSION}"));
        }
        if self.digest.is_some_and(|digest| digest != level.digest()) {
            changes.push("the level has changed since this was recorded".into());
        }
        // A later setting is listed only while it isn't at its default.
        let (then, now) = (&self.tuning, if self.tuning.is_empty() { Vec::new() } else { level.settings() });
        let value = |among: &[(String, String)], name| among.iter().find(|it| it.0 == name).map(|it| it.1.clone());
        for (name, _) in then.iter().chain(now.iter().filter(|it| value(then, it.0.as_str()).is_none())) {
            let [was, is] = [then, &now].map(|among| value(among, name.as_str()).unwrap_or("the default".into()));
            changes.extend((was != is).then(|| format!("its tuning has changed: {name} was {was} and is now {is}")));
        }
        changes
    }
}
