//! Draws without a GPU: the engine paints an image, which is then copied into the window's own pixels.
//!
//! This is faster than SDL's software renderer, because a change of colour costs nothing and several pixels are blended
//! at once.

use glam::UVec2;
use sdl2::pixels::PixelFormatEnum;
use sdl2::surface::{Surface, SurfaceRef};
use sdl2::video::WindowSurfaceRef;

use crate::engine::{Color, Image, PatchCache, Picture};

/// The most pixels that are painted across one unit of a picture. In a larger window, the image is enlarged afterwards.
const MAX_PAINTED_SCALE: u32 = 3;
/// The red, green and blue masks of a 32-bit pixel with 8 bits to a channel.
const RGB_8_BIT: [u32; 3] = [0xff_0000, 0xff00, 0xff];
/// The red, green and blue masks of a 32-bit pixel with 10 bits to a channel.
const RGB_10_BIT: [u32; 3] = [0x3ff0_0000, 0xf_fc00, 0x3ff];

/// The four bytes of one pixel of a window.
type WindowPixel = [u8; 4];

/// Paints pictures in software. It keeps its buffers from one frame to the next.
#[derive(Default)]
pub struct Framebuffer {
    image: Image,
    patches: PatchCache,
}

impl Framebuffer {
    /// Paints `picture` on a window's `surface` in the surface's pixel format, and shows it. `scale` is the number of
    /// pixels to one unit of the picture's coordinates.
    pub fn draw(&mut self, picture: &Picture, scale: f32, mut surface: WindowSurfaceRef) -> Result<(), String> {
        match channel_masks_if_32_bit(&surface) {
            Some(RGB_8_BIT) => self.paint_surface(picture, scale, &mut surface),
            // SDL 3 would take this format for HDR, and convert to it slowly and in grey.
            Some(RGB_10_BIT) => {
                self.paint_surface(picture, scale, &mut surface);
                surface.with_lock_mut(|bytes| {
                    let (pixels, _) = bytes.as_chunks_mut();
                    for pixel in pixels {
                        widen_to_10_bits(pixel);
                    }
                });
            }
            _ => {
                // For any other format, paint on a spare surface and let SDL convert it.
                let mut rgb_surface = Surface::new(surface.width(), surface.height(), PixelFormatEnum::RGB888)?;
                self.paint_surface(picture, scale, &mut rgb_surface);
                rgb_surface.blit(None, &mut surface, None)?;
            }
        }
        surface.finish()
    }

    /// Paints `picture` on a `surface` of 32-bit pixels, with 8 bits to a channel.
    fn paint_surface(&mut self, picture: &Picture, scale: f32, surface: &mut SurfaceRef) {
        let size = UVec2::from(surface.size());
        let pitch = surface.pitch() as usize / size_of::<WindowPixel>();
        surface.with_lock_mut(|bytes| {
            let (pixels, _) = bytes.as_chunks_mut();
            self.paint(picture, scale, size, pixels, pitch);
        });
    }

    /// Paints `picture` into `target`, the pixels of a window of that `size`, at `scale` pixels to a unit.
    ///
    /// To save time, a large window is painted small and then enlarged by a whole factor. `pitch` is the number of
    /// pixels from the start of one row of `target` to the start of the next.
    fn paint(&mut self, picture: &Picture, scale: f32, size: UVec2, target: &mut [WindowPixel], pitch: usize) {
        let zoom = enlargement_factor(scale);
        let painted_size = size.map(|side| side.div_ceil(zoom));
        self.image.repaint(picture, painted_size, scale / zoom as f32, &mut self.patches);

        // Each row of the image becomes a band of `zoom` equal rows in the window.
        let image_rows = self.image.pixels.chunks(self.image.size.x.max(1) as usize);
        let bands = target.chunks_mut(pitch.max(1) * zoom as usize);
        for (image_row, band) in image_rows.zip(bands) {
            let (first_row, other_rows) = band.split_at_mut(pitch);
            // The common factors are written as constants, so that the compiler can use vector instructions.
            match zoom {
                1 => {
                    for (pixel, &color) in first_row.iter_mut().zip(image_row) {
                        *pixel = to_window_pixel(color);
                    }
                }
                2 => stretch_row(image_row, first_row, 2),
                _ => stretch_row(image_row, first_row, zoom as usize),
            }
            for row in other_rows.chunks_mut(pitch) {
                row.copy_from_slice(first_row);
            }
        }
    }
}

/// Returns the bit masks of red, green and blue in the pixels of `surface`, or `None` if a pixel isn't 32 bits.
#[expect(unsafe_code, reason = "the sdl2 crate panics at a format that it has no name for")]
fn channel_masks_if_32_bit(surface: &SurfaceRef) -> Option<[u32; 3]> {
    // SAFETY: a surface always has a format.
    let format = unsafe { &*(*surface.raw()).format };
    (format.BytesPerPixel == 4).then_some([format.Rmask, format.Gmask, format.Bmask])
}

/// Converts a pixel in place from 8 bits to a channel to 10 bits to a channel, and makes it opaque.
fn widen_to_10_bits(pixel: &mut WindowPixel) {
    const OPAQUE: u32 = 0b11 << 30;
    // Repeating the top two bits at the bottom turns 255 into 1023.
    let widen = |channel: u8| u32::from(channel) << 2 | u32::from(channel) >> 6;
    let [_, red, green, blue] = u32::from_ne_bytes(*pixel).to_be_bytes();
    *pixel = (OPAQUE | widen(red) << 20 | widen(green) << 10 | widen(blue)).to_ne_bytes();
}

/// Returns how many times to enlarge the painted image, for a window that shows `scale` pixels to one unit of a
/// picture. Painting small and then enlarging is faster. For a scale of 6, the image is painted at 3 and doubled.
///
/// The factor divides the scale exactly, so that a unit is a whole number of pixels in both the image and the window.
fn enlargement_factor(scale: f32) -> u32 {
    let scale = (scale as u32).max(1);
    let painted_scale = (1..=MAX_PAINTED_SCALE).rfind(|&candidate| scale.is_multiple_of(candidate)).unwrap_or(1);
    scale / painted_scale
}

/// Fills `target` with the colours of `row`, repeating each `zoom` times. The last colour may be cut short.
#[inline]
fn stretch_row(row: &[Color], target: &mut [WindowPixel], zoom: usize) {
    let last_color = row.get(target.len() / zoom).copied().unwrap_or_default();
    let mut runs = target.chunks_exact_mut(zoom);
    for (run, &color) in runs.by_ref().zip(row) {
        run.fill(to_window_pixel(color));
    }
    runs.into_remainder().fill(to_window_pixel(last_color));
}

/// Converts an RGBA colour to a window's ARGB pixel, by swapping red and blue.
fn to_window_pixel(color: Color) -> WindowPixel {
    let abgr = u32::from_le_bytes(color.0);
    let red_and_blue = (abgr & 0x00ff_00ff).rotate_left(16);
    let alpha_and_green = abgr & 0xff00_ff00;
    (red_and_blue | alpha_and_green).to_ne_bytes()
}

#[cfg(test)]
mod tests {
    use glam::{uvec2, vec2};

    use super::*;
    use crate::engine::{Rect, Text};

    #[test]
    fn widening_a_pixel_to_10_bits_keeps_its_colour() {
        let mut pixel = to_window_pixel(Color::hex(0xff8000));
        widen_to_10_bits(&mut pixel);
        assert_eq!(u32::from_ne_bytes(pixel), 3 << 30 | 1023 << 20 | 514 << 10);
    }

    #[test]
    fn painting_small_and_enlarging_gives_the_pixels_of_painting_large() {
        let mut picture = Picture::new(Color::hex(0x102030));
        picture.write(Text::new(vec2(1.0, -2.0), "Sharp", Color::hex(0xffc040)));
        picture.fill(Rect::new(5.0, 3.0, 400.0, 400.0), Color::hex(0x4080ff).faded(0.5));
        let size = uvec2(203, 101);
        let mut framebuffer = Framebuffer::default();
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
