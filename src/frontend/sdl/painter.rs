//! Draws a picture in a window, at a scale that keeps it sharp, with either the GPU or software.

use std::io;

use glam::UVec2;
use sdl2::{EventPump, video::Window};

use super::{framebuffer::Framebuffer, renderer::Renderer};
use crate::engine::{Medium, Picture, Viewport};

/// A window that would show the picture at less than this scale isn't rounded up to 1, which would crop too much.
const MIN_ROUNDED_SCALE: f32 = 0.75;

/// A window together with the means of drawing in it.
pub enum Painter {
    /// boxhop paints the pixels itself.
    Framebuffer(Window, Framebuffer),
    /// SDL's renderer draws, usually on the GPU.
    Renderer(Renderer),
}

impl Painter {
    /// Prepares to draw in `window` with SDL's renderer, or in software if that is preferred or the renderer can't.
    pub fn new(window: Window, prefer_software: bool) -> io::Result<Self> {
        if prefer_software || !Renderer::supports(&window) {
            return Ok(Self::Framebuffer(window, Framebuffer::default()));
        }
        Renderer::new(window).map(Self::Renderer)
    }

    pub fn window(&self) -> &Window {
        match self {
            Self::Framebuffer(window, _) => window,
            Self::Renderer(renderer) => renderer.window(),
        }
    }

    pub fn window_mut(&mut self) -> &mut Window {
        match self {
            Self::Framebuffer(window, _) => window,
            Self::Renderer(renderer) => renderer.window_mut(),
        }
    }

    /// Sets whether each frame waits for the display's refresh. Painting in software never waits.
    pub fn set_vsync(&mut self, on: bool) {
        if let Self::Renderer(renderer) = self {
            renderer.set_vsync(on);
        }
    }

    /// Frees all textures, so that they are uploaded again. Call it when the GPU has been reset and has lost them.
    pub fn free_all_textures(&mut self) {
        if let Self::Renderer(renderer) = self {
            renderer.free_textures(|_| true);
        }
    }

    /// Returns the window's size in real pixels, which is at least 1 x 1.
    pub fn size_in_pixels(&self) -> UVec2 {
        let size = match self {
            Self::Framebuffer(window, _) => window.drawable_size().into(),
            Self::Renderer(renderer) => renderer.size_in_pixels(),
        };
        size.max(UVec2::ONE)
    }

    /// Returns how many of the window's pixels show one unit of a picture.
    ///
    /// Except in a very small window it is a whole number, which keeps all the dots of a letter the same size.
    fn scale(&self) -> f32 {
        let exact_scale = (self.size_in_pixels().as_vec2() / Viewport::WINDOW.size).min_element();
        if exact_scale < MIN_ROUNDED_SCALE { exact_scale } else { exact_scale.round() }
    }

    /// Returns the area that the window can show, in a picture's units.
    pub fn viewport(&self) -> Viewport {
        Viewport { size: self.size_in_pixels().as_vec2() / self.scale(), medium: Medium::Pixels }
    }

    /// Draws `picture` in the window and shows it.
    ///
    /// SDL asks to borrow `events`, because handling a resize event during the drawing would free the window's pixels.
    pub fn draw(&mut self, picture: &Picture, events: &EventPump) -> Result<(), String> {
        self.draw_at(picture, self.scale(), events)
    }

    /// Draws `picture` at `scale` pixels to a unit, and shows it.
    pub fn draw_at(&mut self, picture: &Picture, scale: f32, events: &EventPump) -> Result<(), String> {
        match self {
            Self::Framebuffer(window, framebuffer) => framebuffer.draw(picture, scale, window.surface(events)?),
            Self::Renderer(renderer) => renderer.draw(picture, scale),
        }
    }
}
