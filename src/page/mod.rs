//! The game in a browser. `page.js` makes a [`Call`] for each frame and carries out the [`Reply`]; all that it decides is
//! where things are on the page.

#[cfg(target_family = "wasm")]
pub mod exports;
mod inputs;
mod locker;

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::engine::{Effect, Frontend, Game, Image, Input, Medium, Patches, Picture, Viewport};
use crate::format::id_of;
use crate::rules::{Buttons, Kinds, Problem};
use crate::screens::{App, Campaign, News, Recording, Request};
use inputs::{Event, Inputs, Pad};
use locker::Locker;

/// The fewest units that are shown on an upright screen: enough for the widest menu.
const UPRIGHT: Vec2 = vec2(416.0, 360.0);

/// What the script has seen since the last frame.
#[derive(Deserialize)]
pub struct Call {
    /// In milliseconds.
    now: f64,
    /// The canvas, in the screen's own pixels.
    size: Vec2,
    /// The most pixels to a unit that this machine can paint in time.
    finest: f32,
    events: Vec<Event>,
    /// Each real pad, and the touch controls.
    pads: Vec<Pad>,
    /// Whether those are on the screen.
    touch: bool,
    /// What another tab has stored, and at first all that is there.
    stored: BTreeMap<String, String>,
}

/// What the script is to do. An address is one in the module's memory, and holds until the next call.
#[derive(Default, Serialize)]
pub struct Reply {
    /// The address of its pixels, its width and its height.
    image: [usize; 3],
    /// The address of each one's samples, their count, its volume and, for music, its time in seconds.
    sounds: Vec<(usize, usize, f32, Option<f64>)>,
    store: Vec<(String, String)>,
    /// A file's name and its text.
    download: Option<(String, String)>,
    full_screen: Option<bool>,
    screen: &'static str,
    /// Those of dash, A and B that he has a use for.
    buttons: Vec<&'static str>,
}

/// A game between two frames.
pub struct Page {
    /// It is taken out for the length of a frame.
    game: Option<Game<App>>,
    canvas: Canvas,
    locker: Locker,
}

/// Keeps what a frame makes, until the script has fetched it.
#[derive(Default)]
struct Canvas {
    inputs: Vec<Input>,
    translator: Inputs,
    /// In units.
    size: Vec2,
    scale: f32,
    image: Image,
    patches: Patches,
    sounds: Vec<(Arc<[f32]>, f32, Option<f64>)>,
    full_screen: Option<bool>,
}

impl Page {
    /// The game in `pack`, with what is `stored` in the browser.
    pub fn open(pack: &[u8], stored: BTreeMap<String, String>, kinds: &Kinds) -> Result<Self, Problem> {
        let mut campaign = Campaign::unpack(pack, kinds)?;
        let mut locker = Locker::new(&campaign.outline.id, stored);
        let mut app = match &campaign.courses[..] {
            [lone] if campaign.outline.worlds.is_empty() => {
                App::of_level(locker.preferences(), lone.name.clone(), lone.level.clone(), locker.best(&lone.level))
            }
            courses => {
                let bests =
                    courses.iter().filter_map(|course| Some((course.level.digest(), locker.best(&course.level)?)));
                (campaign.bests, campaign.progress) = (bests.collect(), locker.progress());
                let mut app = App::new(locker.preferences());
                app.hear(News::Loaded(campaign.into()));
                app
            }
        };
        locker.take_reports().into_iter().for_each(|report| app.hear(News::Notice(report)));
        Ok(Self { game: Some(Game::new(app.in_a_page(), Duration::ZERO)), canvas: Canvas::default(), locker })
    }

    /// Runs the ticks that are due, and paints.
    pub fn frame(&mut self, call: Call) -> Reply {
        self.locker.learn(call.stored);
        self.canvas.fit(call.size, call.finest);
        for event in call.events {
            match event {
                Event::Refused => {
                    self.app().hear(News::Notice("This browser won't save your progress. Play goes on.".into()))
                }
                event => self.canvas.inputs.extend(self.canvas.translator.of_event(event, self.canvas.size)),
            }
        }
        self.canvas.inputs.extend(self.canvas.translator.of_pads(&call.pads));
        self.app().use_touch(call.touch);
        self.canvas.sounds.clear();
        let now = Duration::try_from_secs_f64(call.now / 1000.0).unwrap_or_default();
        self.game = self.game.take().and_then(|game| game.frame(now, &mut self.canvas).ok());

        let mut reply =
            Reply { full_screen: self.canvas.full_screen.take(), screen: self.app().screen(), ..Reply::default() };
        for request in self.app().take_requests() {
            match request {
                Request::SavePreferences(preferences) => self.locker.save_preferences(&preferences),
                Request::SaveProgress(earned) => self.locker.save_progress(&earned),
                Request::SaveBest(run) => self.locker.save_best(run.start.level(), &run.replay()),
                Request::Download(run) => reply.download = Some((file_name(&run), run.replay().to_string())),
                Request::Survey | Request::Chart(_) => {}
            }
        }
        let used = self.app().state().map_or(Buttons::NONE, |state| state.ability_buttons());
        let buttons = Buttons::ALL.into_iter().filter(|&(button, ..)| button != Buttons::UP && used.has(button));
        let Canvas { image, sounds, .. } = &self.canvas;
        Reply {
            image: [image.pixels.as_ptr().addr(), image.size.x as usize, image.size.y as usize],
            sounds: sounds
                .iter()
                .map(|(samples, volume, time)| (samples.as_ptr().addr(), samples.len(), *volume, *time))
                .collect(),
            store: self.locker.take_changes(),
            buttons: buttons.map(|(.., name)| name).collect(),
            ..reply
        }
    }

    /// The present or the last run, as the text of a replay.
    pub fn recording(&mut self) -> Option<String> {
        self.app().recording().map(|run| run.replay().to_string())
    }

    fn app(&mut self) -> &mut App {
        self.game.as_mut().expect("a canvas never fails to draw").model_mut()
    }
}

fn file_name(run: &Recording) -> String {
    format!("{}.replay", id_of(&run.start.level().spec().name))
}

impl Canvas {
    /// It is painted at a whole number of pixels to a unit, which the browser then scales.
    fn fit(&mut self, pixels: Vec2, finest: f32) {
        let pixels = pixels.clamp(Vec2::splat(64.0), Vec2::splat(16_384.0));
        let fit = (pixels / if pixels.x < 1.25 * pixels.y { UPRIGHT } else { Viewport::WINDOW.size }).min_element();
        let size = (pixels / fit).round().min(Viewport::WINDOW.size * 2.0);
        self.scale = (fit - 0.01).ceil().clamp(1.0, finest.max(1.0));
        if std::mem::replace(&mut self.size, size) != size {
            self.inputs.push(Input::Resized(self.viewport()));
        }
    }
}

impl Frontend for Canvas {
    fn poll(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.inputs)
    }

    fn viewport(&self) -> Viewport {
        Viewport { size: self.size, medium: Medium::Pixels }
    }

    fn draw(&mut self, picture: &Picture) -> io::Result<()> {
        self.image.repaint(picture, (self.size * self.scale).as_uvec2(), self.scale, &mut self.patches);
        Ok(())
    }

    fn perform(&mut self, effect: &Effect) {
        match effect {
            Effect::Sound(samples, volume) => self.sounds.push((samples.clone(), *volume, None)),
            Effect::Beat(samples, volume, time) => {
                self.sounds.push((samples.clone(), *volume, Some(time.as_secs_f64())))
            }
            Effect::FullScreen(on) => self.full_screen = Some(*on),
            Effect::FrameCap(_) | Effect::Quit => {}
        }
    }
}
