//! A software renderer, which paints a [`Picture`] on an [`Image`].
//!
//! The functions that copy a map's art are compiled once for each SIMD instruction set, by `dispatch!`. That works only
//! for code that is inlined into the macro, which is why they are `#[inline(always)]`.

use fearless_simd::{Level, dispatch};
use glam::{IVec2, UVec2, uvec2};

use super::patches::{Patch, RowOpacity, VisiblePatchArea};
use super::{Color, Decals, Drawable, Image, PatchCache, Picture, Rect, Sprite};

impl Image {
    /// Paints `picture` on a new image of `size` pixels. One unit of the picture becomes `scale` pixels.
    pub fn from_picture(picture: &Picture, size: UVec2, scale: f32) -> Self {
        let mut image = Self::default();
        image.repaint(picture, size, scale, &mut PatchCache::default());
        image
    }

    /// Resizes this image to `size` and paints `picture` over all of it. One unit of the picture becomes `scale`
    /// pixels.
    ///
    /// This reuses the image's memory. A map's art is painted much faster if every frame is given the same `patches`.
    pub fn repaint(&mut self, picture: &Picture, size: UVec2, scale: f32, patches: &mut PatchCache) {
        self.size = size;
        self.pixels.clear();
        self.pixels.resize(size.x as usize * size.y as usize, picture.background);
        for shape in &picture.shapes {
            match shape {
                Drawable::Decals(decals) => self.paint_decals(decals, scale, patches),
                _ => self.paint(shape, scale),
            }
        }
    }

    /// Paints one item of a picture over this image. One unit of the picture becomes `scale` pixels.
    #[inline]
    pub fn paint(&mut self, shape: &Drawable, scale: f32) {
        match shape {
            Drawable::Rect(rect, color) => self.paint_rect(*rect, *color, scale),
            Drawable::Text(text) => {
                for rect in text.glyph_rects() {
                    self.paint_rect(rect, text.color, scale);
                }
            }
            Drawable::Sprite(sprite) => self.paint_sprite(sprite, scale),
            Drawable::Decals(decals) => self.paint_decals(decals, scale, &mut PatchCache::default()),
            Drawable::Mesh(mesh) => self.paint_mesh(mesh, scale),
        }
    }

    /// Scales `rect` to pixels and clips it to the image. Returns its top left and bottom right corners.
    #[inline]
    fn clipped_corners(&self, rect: Rect, scale: f32) -> (UVec2, UVec2) {
        let clip = |corner: IVec2| corner.max(IVec2::ZERO).as_uvec2().min(self.size);
        let (min, max) = rect.pixel_corners(scale);
        let min = clip(min);
        (min, clip(max).max(min))
    }

    /// Returns the pixels of row `y`, from column `start` up to but not including column `end`.
    #[inline]
    fn row_mut(&mut self, y: u32, start: u32, end: u32) -> &mut [Color] {
        let range = self.index(uvec2(start, y))..self.index(uvec2(end, y));
        &mut self.pixels[range]
    }

    /// Fills `rect`, scaled by `scale`, with `color`. A translucent colour is blended with what is already there.
    #[inline]
    fn paint_rect(&mut self, rect: Rect, color: Color, scale: f32) {
        let (min, max) = self.clipped_corners(rect, scale);
        // Large crowds are drawn as single pixels, for which setting up the loops would cost more than the painting.
        if max - min == UVec2::ONE {
            let index = self.index(min);
            self.pixels[index] = alpha_blend(self.pixels[index], color);
            return;
        }
        for y in min.y..max.y {
            let row = self.row_mut(y, min.x, max.x);
            if color.is_opaque() {
                row.fill(color);
            } else {
                for pixel in row {
                    *pixel = alpha_blend(*pixel, color);
                }
            }
        }
    }

    /// Paints a sprite with nearest-neighbour sampling. One unit of the picture becomes `scale` pixels.
    fn paint_sprite(&mut self, sprite: &Sprite, scale: f32) {
        let (min, max) = self.clipped_corners(sprite.area, scale);
        // Maps a column (axis 0) or a row (axis 1) of this image to the one of the sprite's image that it shows.
        let source_line = |axis: usize, line: u32| {
            let centre = (line as f32 + 0.5) / scale;
            let across_sprite = (centre - sprite.area.min[axis]) / sprite.area.size()[axis];
            let across_sprite = if sprite.mirrored && axis == 0 { 1.0 - across_sprite } else { across_sprite };
            let line_in_sprite = (across_sprite * sprite.size[axis] as f32) as u32;
            sprite.corner[axis] + line_in_sprite.min(sprite.size[axis] - 1)
        };
        let source_columns: Vec<u32> = (min.x..max.x).map(|x| source_line(0, x)).collect();
        for y in min.y..max.y {
            let source_row = &sprite.image.pixels[sprite.image.index(uvec2(0, source_line(1, y)))..];
            for (pixel, &column) in self.row_mut(y, min.x, max.x).iter_mut().zip(&source_columns) {
                let color = source_row[column as usize];
                *pixel = if color.is_opaque() { color } else { alpha_blend(*pixel, color) };
            }
        }
    }

    /// Paints a batch of a map's tiles. One unit of the picture becomes `scale` pixels.
    ///
    /// `patches` caches square pieces of the tiles, already scaled for the screen, so most frames only copy pixels.
    // Inlining this large function would slow the loop over a picture's many small rectangles.
    #[inline(never)]
    fn paint_decals(&mut self, decals: &Decals, scale: f32, patches: &mut PatchCache) {
        let simd_level = Level::new();
        patches.for_each_visible(decals, scale, self.size, |patch, area| {
            dispatch!(simd_level, _ => self.paint_patch(patch, &area));
        });
    }

    /// Paints the visible `area` of a patch, which is a cached square of a map's art that is already scaled for the
    /// screen.
    ///
    /// Only rows with translucent pixels are blended. The others are copied, which is faster.
    #[inline(always)]
    fn paint_patch(&mut self, patch: &Patch, area: &VisiblePatchArea) {
        let &VisiblePatchArea { source, target, size } = area;
        for (y, row) in (0..size.y).zip(&patch.rows[source.y as usize..]) {
            // The transparent ends of the row are skipped.
            let start = source.x.max(row.start.into());
            let end = (source.x + size.x).min(row.end.into());
            if start >= end {
                continue;
            }
            let first_pixel = patch.image.index(uvec2(start, source.y + y));
            let above = &patch.image.pixels[first_pixel..][..(end - start) as usize];
            let below = self.row_mut(target.y + y, target.x + start - source.x, target.x + end - source.x);
            match row.opacity {
                RowOpacity::Opaque => below.copy_from_slice(above),
                RowOpacity::WithHoles => {
                    combine_rows(below, above, |below, above| if above.alpha() == 0 { below } else { above });
                }
                RowOpacity::Translucent => combine_rows(below, above, alpha_blend),
            }
        }
    }
}

/// Replaces each pixel of `below` with the result of `combine` on it and the matching pixel of `above`.
#[inline(always)]
fn combine_rows(below: &mut [Color], above: &[Color], combine: impl Fn(Color, Color) -> Color) {
    for (below, &above) in below.iter_mut().zip(above) {
        *below = combine(*below, above);
    }
}

/// Returns the opaque colour that is seen when `above`, which may be translucent, is painted over `below`.
///
/// Each channel is `(above * alpha + below * (255 - alpha)) / 255`. Two channels are computed at a time, one in each
/// half of a `u32`, in a form that the compiler can vectorise.
#[inline(always)]
pub(super) fn alpha_blend(below: Color, above: Color) -> Color {
    const ALTERNATE_BYTES: u32 = 0x00ff_00ff;
    const OPAQUE: u32 = 0xff00_0000;
    let alpha = u32::from(above.alpha());
    let blend_two_channels = |shift: u32| {
        let channels = |color: Color| (u32::from_le_bytes(color.0) >> shift) & ALTERNATE_BYTES;
        // Nothing can overflow, but a check for overflow would keep the loop from being vectorised.
        let sum = (channels(above) * alpha).wrapping_add(channels(below) * (255 - alpha));
        // For 16-bit values, `(x + 1 + (x >> 8)) >> 8` is exactly `x / 255`.
        let quotient = sum.wrapping_add(0x0001_0001).wrapping_add((sum >> 8) & ALTERNATE_BYTES) >> 8;
        (quotient & ALTERNATE_BYTES) << shift
    };
    Color((blend_two_channels(0) | blend_two_channels(8) | OPAQUE).to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_rectangles_leave_no_seam_at_a_fractional_scale() {
        let mut picture = Picture::new(Color::BLACK);
        for tile in 0..10 {
            picture.fill(Rect::new(tile as f32 * 16.0 - 0.3, 0.0, 16.0, 16.0), Color::WHITE.faded(0.5));
        }
        let image = Image::from_picture(&picture, uvec2(200, 4), 1.37);
        assert!(image.pixels.iter().all(|&pixel| pixel == Color::hex(0x7f7f7f)));
    }

    #[test]
    fn blending_gives_the_weighted_mean_of_each_channel() {
        let color = |channels: [u32; 4]| Color(channels.map(|channel| channel as u8));
        for alpha in 0..=255_u32 {
            for level in 0..=255 {
                let below = [level, 255, 0, 9];
                let above = [255 - level, level, level / 3, alpha];
                let mean = |channel: usize| (above[channel] * alpha + below[channel] * (255 - alpha)) / 255;
                assert_eq!(alpha_blend(color(below), color(above)), color([mean(0), mean(1), mean(2), 255]));
            }
        }
    }

    #[test]
    fn a_sprite_shows_only_its_own_part_of_the_image_and_can_be_mirrored() {
        let pixels = [1, 2, 3, 4].map(Color::hex).to_vec();
        let image = Image { size: uvec2(4, 1), pixels }.into();
        let mut picture = Picture::new(Color::BLACK);
        let area = Rect::new(0.0, 0.0, 2.0, 1.0);
        picture.add_sprite(Sprite { image, corner: uvec2(2, 0), size: uvec2(2, 1), area, mirrored: true });
        assert_eq!(Image::from_picture(&picture, uvec2(4, 1), 2.0).pixels, [4, 4, 3, 3].map(Color::hex));
    }
}
