//! The thread that playtests a level while it is being edited.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::check::Options;
use crate::check::playtest::{Playtest, Playtester};
use crate::rules::{Buttons, Level};
use crate::screens::{AppEvent, SearchUpdate};
use crate::timeline::Tape;

/// The work between two looks for a new task, in states. It takes a few milliseconds.
const STATES_PER_SLICE: u64 = 1_000;

/// Something that the playtest thread must know.
pub enum PlaytestTask {
    /// The level has been opened or edited, and this is its latest version.
    Check(Arc<Level>),
    /// The designer has won the level with these inputs, which proves that it can be won.
    Won(Tape<Buttons>),
}

/// Starts a thread that playtests each version of a level with `options`, and sends the results to `events`. It ends
/// when the returned sender is dropped.
pub fn spawn(options: Options, events: Sender<AppEvent>) -> Sender<PlaytestTask> {
    let (sender, tasks) = mpsc::channel();
    thread::spawn(move || PlaytestThread { options, events, current: None }.run(&tasks));
    sender
}

struct PlaytestThread {
    options: Options,
    events: Sender<AppEvent>,
    current: Option<(Arc<Level>, Playtester)>,
}

impl PlaytestThread {
    fn run(mut self, tasks: &Receiver<PlaytestTask>) {
        while let Ok(task) = tasks.recv() {
            self.take_up(task);
            let mut last_sent: Option<Playtest> = None;
            while let Some((level, playtester)) = self.current.as_mut().filter(|(_, it)| !it.is_finished()) {
                playtester.advance(STATES_PER_SLICE);
                let send = |update| _ = self.events.send(AppEvent::Search(level.clone(), update));
                match playtester.report() {
                    Some(found) if playtester.is_finished() => send(SearchUpdate::PlaytestFinished(Ok(found.into()))),
                    Some(found) if last_sent.as_ref().is_none_or(|last| found.has_news_since(last)) => {
                        last_sent = Some(found.clone());
                        send(SearchUpdate::PlaytestProgress(found.into()));
                    }
                    _ => {}
                }
                for task in tasks.try_iter() {
                    self.take_up(task);
                    last_sent = None;
                }
            }
        }
    }

    fn take_up(&mut self, task: PlaytestTask) {
        match task {
            PlaytestTask::Check(level) => self.start(level),
            PlaytestTask::Won(run) => {
                self.options.known_runs = vec![run];
                if let Some((level, playtester)) = &self.current
                    && playtester.report().is_none_or(|found| found.report.tape().is_none())
                {
                    self.start(level.clone());
                }
            }
        }
    }

    /// Starts a playtest of `level`, which reuses what the one before has found.
    fn start(&mut self, level: Arc<Level>) {
        let started = match self.current.take() {
            Some((_, previous)) => previous.after_edit(&level, &self.options),
            None => Playtester::new(&level, &self.options),
        };
        match started {
            Ok(playtester) => self.current = Some((level, playtester)),
            Err(problem) => _ = self.events.send(AppEvent::Search(level, SearchUpdate::PlaytestFinished(Err(problem)))),
        }
    }
}
