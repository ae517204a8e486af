//! The page's canvas as a [`Frontend`]. It chooses how large the picture is drawn, and keeps each frame's pixels and
//! sounds for the script to fetch.
//!
//! Three lengths are involved. The game draws in *units*, the script measures in *CSS pixels*, and the picture is
//! painted with a whole number of *pixels* to each unit.

use std::io;
use std::sync::Arc;

use glam::{Vec2, vec2};

use super::protocol::{ImageInMemory, PageMeasurements, SoundInMemory};
use crate::engine::{Effect, Frontend, Image, Input, Medium, PatchCache, Picture, Rect, Viewport};
use crate::screens::PageLayout;

/// A letter is 8 units high, so with this many CSS pixels to a unit it is a readable 12.
const MIN_CSS_PIXELS_PER_UNIT: f32 = 1.5;
/// The smallest target that a finger can reliably hit, in CSS pixels.
const MIN_TOUCH_TARGET: f32 = 44.0;
/// The largest picture, in units. A very wide or tall page gets larger units, so that there isn't too much to paint.
const MAX_VIEW: Vec2 = vec2(1280.0, 960.0);
/// The page's size is clamped to this range of CSS pixels, because a hidden frame measures 0.
const MIN_PAGE: Vec2 = Vec2::splat(16.0);
const MAX_PAGE: Vec2 = Vec2::splat(16_384.0);

/// The inputs for the next frame, and the results of the last one.
#[derive(Default)]
pub struct PageCanvas {
    pub inputs: Vec<Input>,
    /// The size of the picture, in units.
    pub size: Vec2,
    /// The number of painted pixels to a unit. The browser then stretches them to fit the page.
    scale: f32,
    image: Image,
    patches: PatchCache,
    pub sounds: Vec<QueuedSound>,
    /// Whether the game has asked to enter or to leave full screen.
    pub full_screen: Option<bool>,
}

/// A sound that the script is to play after this frame.
pub struct QueuedSound {
    samples: Arc<[f32]>,
    volume: f32,
    /// For a note of music, when it is due on the tune's own clock, in seconds.
    music_time: Option<f64>,
}

impl PageCanvas {
    /// Chooses the picture's size and sharpness to suit the `page`. If the size has changed, an [`Input::Resized`] is
    /// queued. Returns where the page's touch controls are, and how large a button must be, in the picture's units.
    ///
    /// The game draws in units, and its usual view is about 640 x 360 of them. The page is measured in CSS pixels.
    /// `self.scale` is set to the number of pixels that are painted for each unit.
    pub fn fit_to_page(&mut self, page: &PageMeasurements) -> PageLayout {
        let css_size = page.size.clamp(MIN_PAGE, MAX_PAGE);
        // Each of these is a number of CSS pixels to a unit. The largest wins, and the minimum keeps text readable.
        let to_show_usual_view = (css_size / Viewport::WINDOW.size).min_element();
        let to_limit_painting = (css_size / MAX_VIEW).max_element();
        let css_pixels_per_unit = to_show_usual_view.max(to_limit_painting).max(MIN_CSS_PIXELS_PER_UNIT);
        let size = (css_size / css_pixels_per_unit).round();

        self.scale = if size.cmplt(Viewport::SMALLEST_WINDOW).any() {
            // So small a view draws the level at two thirds of its size. A scale of 3 makes that a whole 2.
            page.max_scale.clamp(2.0, 3.0)
        } else {
            // The small subtraction stops a rounding error from raising the scale by a whole step.
            let screen_pixels_per_unit = (css_pixels_per_unit * page.pixel_ratio - 0.01).ceil();
            screen_pixels_per_unit.min(page.max_scale).max(1.0)
        };
        if self.size != size {
            self.size = size;
            self.inputs.push(Input::Resized(self.viewport()));
        }

        let units_per_css_pixel = size / css_size;
        let in_units = |area: &Rect| Rect { min: area.min * units_per_css_pixel, max: area.max * units_per_css_pixel };
        PageLayout {
            min_button_size: Some(MIN_TOUCH_TARGET * units_per_css_pixel.max_element()),
            touch_controls: page.controls.iter().map(in_units).collect(),
            level_height: page.panel_top.map(|top| (top * units_per_css_pixel.y).round().max(1.0)),
        }
    }

    /// Paints a `picture` whose unit is one pixel, at this `size`.
    #[cfg(has_editor)]
    pub fn draw_in_pixels(&mut self, picture: &Picture, size: glam::UVec2) {
        self.image.repaint(picture, size, 1.0, &mut self.patches);
    }

    /// Returns where the script can find the pixels of the last frame.
    pub fn image_in_memory(&self) -> ImageInMemory {
        let address = self.image.pixels.as_ptr().addr();
        ImageInMemory { address, width: self.image.size.x, height: self.image.size.y }
    }

    /// Returns where the script can find the samples of each sound that the last frame started.
    pub fn sounds_in_memory(&self) -> Vec<SoundInMemory> {
        let locate = |sound: &QueuedSound| SoundInMemory {
            address: sound.samples.as_ptr().addr(),
            length: sound.samples.len(),
            volume: sound.volume,
            music_time: sound.music_time,
        };
        self.sounds.iter().map(locate).collect()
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
        let size_in_pixels = (self.size * self.scale).as_uvec2();
        self.image.repaint(picture, size_in_pixels, self.scale, &mut self.patches);
        Ok(())
    }

    /// Records a sound or a change of full screen, for the script to carry out after the frame.
    fn perform(&mut self, effect: &Effect) {
        match effect {
            Effect::Sound(samples, volume) => {
                self.sounds.push(QueuedSound { samples: samples.clone(), volume: *volume, music_time: None });
            }
            Effect::MusicNote(samples, volume, time) => {
                let music_time = Some(time.as_secs_f64());
                self.sounds.push(QueuedSound { samples: samples.clone(), volume: *volume, music_time });
            }
            Effect::FullScreen(on) => self.full_screen = Some(*on),
            // The browser sets the frame rate, and a page can't close itself.
            Effect::FrameCap(_) | Effect::Quit => {}
        }
    }
}
