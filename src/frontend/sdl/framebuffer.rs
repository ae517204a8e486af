//! Drawing with no GPU: the engine paints an image, and that is copied into the window's own pixels.
//!
//! Unlike SDL's software renderer, this pays nothing for a change of colour, and blends several pixels at once.

use glam::UVec2;
use sdl2::pixels::PixelFormatEnum;
use sdl2::surface::{Surface, SurfaceRef};
use sdl2::video::WindowSurfaceRef;

use crate::engine::{Color, Image, PatchCache, Picture};

/// The most pixels to a unit that are painted. A larger window shows each of them as a square.
const FINEST: u32 = 3;

#[derive(Default)]
pub struct Framebuffer {
    image: Image,
    patches: PatchCache,
}

impl Framebuffer {
    pub fn draw(&mut self, picture: &Picture, scale: f32, mut surface: WindowSurfaceRef) -> Result<(), String> {
        match masks(&surface) {
            (4, [0xff_0000, 0xff00, 0xff]) => self.paint_on(picture, scale, &mut surface),
            // SDL 3 would take these for HDR, and convert them slowly and into grey.
            (4, [0x3ff0_0000, 0xf_fc00, 0x3ff]) => {
                self.paint_on(picture, scale, &mut surface);
                surface.with_lock_mut(|bytes| bytes.as_chunks_mut().0.iter_mut().for_each(deepen));
            }
            _ => {
                let mut plain = Surface::new(surface.width(), surface.height(), PixelFormatEnum::RGB888)?;
                self.paint_on(picture, scale, &mut plain);
                plain.blit(None, &mut surface, None)?;
            }
        }
        surface.finish()
    }

    fn paint_on(&mut self, picture: &Picture, scale: f32, surface: &mut SurfaceRef) {
        let (size, pitch) = (UVec2::from(surface.size()), surface.pitch() as usize / 4);
        surface.with_lock_mut(|bytes| self.paint(picture, scale, size, bytes.as_chunks_mut().0, pitch));
    }

    /// `pitch` is the number of pixels from the start of one row of `target` to the next.
    fn paint(&mut self, picture: &Picture, scale: f32, size: UVec2, target: &mut [[u8; 4]], pitch: usize) {
        let zoom = zoom(scale);
        self.image.repaint(picture, size.map(|side| side.div_ceil(zoom)), scale / zoom as f32, &mut self.patches);
        let rows = self.image.pixels.chunks(self.image.size.x.max(1) as usize);
        for (row, band) in rows.zip(target.chunks_mut(pitch.max(1) * zoom as usize)) {
            let (first, others) = band.split_at_mut(pitch);
            // A constant lets the compiler write whole vectors.
            match zoom {
                1 => first.iter_mut().zip(row).for_each(|(pixel, &color)| *pixel = word(color)),
                2 => widen(row, first, 2),
                _ => widen(row, first, zoom as usize),
            }
            others.chunks_mut(pitch).for_each(|other| other.copy_from_slice(first));
        }
    }
}

/// The bytes in a pixel, and its bits of red, green and blue.
#[expect(unsafe_code, reason = "the sdl2 crate panics at a format that it has no name for")]
fn masks(surface: &SurfaceRef) -> (u8, [u32; 3]) {
    // SAFETY: a surface always has a format.
    let format = unsafe { &*(*surface.raw()).format };
    (format.BytesPerPixel, [format.Rmask, format.Gmask, format.Bmask])
}

/// From 8 bits a channel to 10.
fn deepen(pixel: &mut [u8; 4]) {
    let [_, red, green, blue] =
        u32::from_ne_bytes(*pixel).to_be_bytes().map(|it| u32::from(it) << 2 | u32::from(it) >> 6);
    *pixel = (3 << 30 | red << 20 | green << 10 | blue).to_ne_bytes();
}

/// How many times to enlarge the image. It divides the scale, so that a unit is whole pixels in both.
fn zoom(scale: f32) -> u32 {
    let scale = (scale as u32).max(1);
    scale / (1..=FINEST).rfind(|&painted| scale.is_multiple_of(painted)).unwrap_or(1)
}

#[inline(always)]
fn widen(row: &[Color], target: &mut [[u8; 4]], zoom: usize) {
    let cut_off = row.get(target.len() / zoom).copied().unwrap_or_default();
    let mut squares = target.chunks_exact_mut(zoom);
    squares.by_ref().zip(row).for_each(|(square, &color)| square.fill(word(color)));
    squares.into_remainder().fill(word(cut_off));
}

fn word(color: Color) -> [u8; 4] {
    let reversed = u32::from_le_bytes(color.0);
    ((reversed & 0x00ff_00ff).rotate_left(16) | (reversed & 0xff00_ff00)).to_ne_bytes()
}

#[cfg(test)]
mod tests {
    use glam::{uvec2, vec2};

    use super::*;
    use crate::engine::{Rect, Text};

    #[test]
    fn a_30_bit_pixel_has_the_same_colour() {
        let mut pixel = word(Color::hex(0xff8000));
        deepen(&mut pixel);
        assert_eq!(u32::from_ne_bytes(pixel), 3 << 30 | 1023 << 20 | 514 << 10);
    }

    #[test]
    fn painting_small_and_enlarging_gives_the_pixels_of_painting_large() {
        let mut picture = Picture::new(Color::hex(0x102030));
        picture.write(Text::new(vec2(1.0, -2.0), "Sharp", Color::hex(0xffc040)));
        picture.fill(Rect::new(5.0, 3.0, 400.0, 400.0), Color::hex(0x4080ff).faded(0.5));
        let (size, mut framebuffer) = (uvec2(203, 101), Framebuffer::default());
        for scale in [0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 12.0] {
            for pitch in [203, 208] {
                let mut window = vec![[0; 4]; pitch * 101];
                framebuffer.paint(&picture, scale, size, &mut window, pitch);
                let shown = window.chunks(pitch).flat_map(|row| &row[..203]);
                let shown = shown.map(|&pixel| Color::hex(u32::from_ne_bytes(pixel)));
                assert!(shown.eq(Image::from_picture(&picture, size, scale).pixels), "at a scale of {scale}");
            }
        }
    }
}
