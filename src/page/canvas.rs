//! The page's canvas as a [`Frontend`]: how large a unit is on it, and what a frame leaves for the script.

use std::io;
use std::sync::Arc;

use glam::{Vec2, vec2};
use serde::Deserialize;

use crate::engine::{Effect, Frontend, Image, Input, Medium, PatchCache, Picture, Rect, Viewport};
use crate::screens::PageLayout;

/// In CSS pixels. A letter is 8 units high, so it is never under 12.
const SMALLEST_UNIT: f32 = 1.5;
/// In CSS pixels: the least size of a target that a finger can be sure to hit.
const FINGER: f32 = 44.0;
/// In units. A screen of an odd shape gets larger units, so that there is not too much to paint.
const LARGEST_VIEW: Vec2 = vec2(1280.0, 960.0);

/// The page as the script has measured it, in CSS pixels.
#[derive(Deserialize)]
pub struct Measurements {
    size: Vec2,
    /// The screen's own pixels in one CSS pixel.
    pixel_ratio: f32,
    /// The most pixels to a unit that this machine can paint in time.
    finest: f32,
    /// The touch controls, if they are in use.
    controls: Vec<Rect>,
    /// The top of their panel, if they are below the level.
    panel_top: Option<f32>,
}

/// Keeps what a frame makes, until the script has fetched it.
#[derive(Default)]
pub struct PageCanvas {
    pub inputs: Vec<Input>,
    /// In units.
    pub size: Vec2,
    /// The painted pixels to a unit. The browser scales them to the screen's.
    scale: f32,
    pub image: Image,
    patches: PatchCache,
    pub sounds: Vec<(Arc<[f32]>, f32, Option<f64>)>,
    pub full_screen: Option<bool>,
}

impl PageCanvas {
    /// Chooses the size of a unit, and gives the measurements in units.
    pub fn fit(&mut self, page: &Measurements) -> PageLayout {
        let css = page.size.clamp(Vec2::splat(16.0), Vec2::splat(16_384.0));
        let unit =
            (css / Viewport::WINDOW.size).min_element().max((css / LARGEST_VIEW).max_element()).max(SMALLEST_UNIT);
        let size = (css / unit).round();
        self.scale = if size.cmplt(Viewport::SMALLEST_WINDOW).any() {
            // The level is at two thirds of its size here, so three pixels to a unit are two to one of its own.
            page.finest.clamp(2.0, 3.0)
        } else {
            (unit * page.pixel_ratio - 0.01).ceil().min(page.finest).max(1.0)
        };
        if std::mem::replace(&mut self.size, size) != size {
            self.inputs.push(Input::Resized(self.viewport()));
        }
        let units = size / css;
        PageLayout {
            min_button_size: Some(FINGER * units.max_element()),
            touch_controls: page.controls.iter().map(|it| Rect { min: it.min * units, max: it.max * units }).collect(),
            level_height: page.panel_top.map(|top| (top * units.y).round().max(1.0)),
        }
    }
}

impl Frontend for PageCanvas {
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
            Effect::MusicNote(samples, volume, time) => {
                self.sounds.push((samples.clone(), *volume, Some(time.as_secs_f64())))
            }
            Effect::FullScreen(on) => self.full_screen = Some(*on),
            Effect::FrameCap(_) | Effect::Quit => {}
        }
    }
}
