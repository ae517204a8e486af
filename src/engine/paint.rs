//! Paints a picture on an image, with no device.

use fearless_simd::{Level, dispatch};
use glam::{IVec2, UVec2, uvec2};

use super::patches::{Patch, RowOpacity, VisiblePatchArea};
use super::{Color, Decals, Drawable, Image, PatchCache, Picture, Rect, Sprite};

impl Image {
    /// Paints `picture` with `scale` pixels to its unit.
    pub fn from_picture(picture: &Picture, size: UVec2, scale: f32) -> Self {
        let mut image = Self::default();
        image.repaint(picture, size, scale, &mut PatchCache::default());
        image
    }

    /// [`of`](Self::of), in this image's memory. A map's art is far faster if every frame is given the same `patches`.
    pub fn repaint(&mut self, picture: &Picture, size: UVec2, scale: f32, patches: &mut PatchCache) {
        self.size = size;
        self.pixels.clear();
        self.pixels.resize(size.x as usize * size.y as usize, picture.background);
        picture.shapes.iter().for_each(|shape| match shape {
            Drawable::Decals(decals) => self.stick(decals, scale, patches),
            _ => self.paint(shape, scale),
        });
    }

    /// Paints one more shape.
    #[inline]
    pub fn paint(&mut self, shape: &Drawable, scale: f32) {
        match shape {
            Drawable::Rect(rect, color) => self.fill(*rect, *color, scale),
            Drawable::Text(text) => {
                text.glyph_rects().into_iter().for_each(|stroke| self.fill(stroke, text.color, scale))
            }
            Drawable::Sprite(sprite) => self.stamp(sprite, scale),
            Drawable::Decals(decals) => self.stick(decals, scale, &mut PatchCache::default()),
        }
    }

    fn clipped(&self, rect: Rect, scale: f32) -> (UVec2, UVec2) {
        let clip = |corner: IVec2| corner.max(IVec2::ZERO).as_uvec2().min(self.size);
        let (min, max) = rect.pixel_corners(scale);
        (clip(min), clip(max).max(clip(min)))
    }

    fn span(&mut self, y: u32, from: u32, to: u32) -> &mut [Color] {
        let span = self.index(uvec2(from, y))..self.index(uvec2(to, y));
        &mut self.pixels[span]
    }

    #[inline(always)]
    fn fill(&mut self, rect: Rect, color: Color, scale: f32) {
        let (min, max) = self.clipped(rect, scale);
        // Crowds are drawn as dots, and setting up the loops would cost more than painting one.
        if max - min == UVec2::ONE {
            let index = self.index(min);
            self.pixels[index] = over(self.pixels[index], color);
            return;
        }
        for y in min.y..max.y {
            let span = self.span(y, min.x, max.x);
            if color.is_opaque() {
                span.fill(color);
            } else {
                span.iter_mut().for_each(|pixel| *pixel = over(*pixel, color));
            }
        }
    }

    fn stamp(&mut self, sprite: &Sprite, scale: f32) {
        let (min, max) = self.clipped(sprite.area, scale);
        let source = |axis: usize, pixel: u32| {
            let across = ((pixel as f32 + 0.5) / scale - sprite.area.min[axis]) / sprite.area.size()[axis];
            let across = if sprite.mirrored && axis == 0 { 1.0 - across } else { across };
            sprite.corner[axis] + ((across * sprite.size[axis] as f32) as u32).min(sprite.size[axis] - 1)
        };
        let columns: Vec<u32> = (min.x..max.x).map(|x| source(0, x)).collect();
        for y in min.y..max.y {
            let row = &sprite.image.pixels[sprite.image.index(uvec2(0, source(1, y)))..];
            for (pixel, &column) in self.span(y, min.x, max.x).iter_mut().zip(&columns) {
                let color = row[column as usize];
                *pixel = if color.is_opaque() { color } else { over(*pixel, color) };
            }
        }
    }

    #[inline(never)]
    fn stick(&mut self, decals: &Decals, scale: f32, patches: &mut PatchCache) {
        let level = Level::new();
        patches.for_each_visible(
            decals,
            scale,
            self.size,
            |patch, showing| dispatch!(level, _ => self.copy(patch, &showing)),
        );
    }

    #[inline(always)]
    fn copy(&mut self, patch: &Patch, &VisiblePatchArea { source, target, size }: &VisiblePatchArea) {
        for (y, row) in (0..size.y).zip(&patch.rows[source.y as usize..]) {
            let (from, to) = (source.x.max(row.from.into()), (source.x + size.x).min(row.to.into()));
            if from >= to {
                continue;
            }
            let above = &patch.image.pixels[patch.image.index(uvec2(from, source.y + y))..][..(to - from) as usize];
            let below = self.span(target.y + y, target.x + from - source.x, target.x + to - source.x);
            match row.cover {
                RowOpacity::Opaque => below.copy_from_slice(above),
                RowOpacity::Holed => lay(below, above, |below, above| if above.0[3] == 0 { below } else { above }),
                RowOpacity::Translucent => lay(below, above, over),
            }
        }
    }
}

#[inline(always)]
fn lay(below: &mut [Color], above: &[Color], mix: impl Fn(Color, Color) -> Color) {
    below.iter_mut().zip(above).for_each(|(below, &above)| *below = mix(*below, above));
}

/// Blends two channels at a time, each in one half of a word, which a compiler can then do for several pixels at once.
#[inline(always)]
fn over(below: Color, above: Color) -> Color {
    const EVERY_OTHER: u32 = 0x00ff_00ff;
    let alpha = u32::from(above.0[3]);
    let blend = |shift: u32| {
        let channels = |color: Color| (u32::from_le_bytes(color.0) >> shift) & EVERY_OTHER;
        // Nothing can overflow, but a check for it would keep the loop from being vectorised.
        let sum = (channels(above) * alpha).wrapping_add(channels(below) * (255 - alpha));
        // Exactly `sum / 255` in each half.
        ((sum.wrapping_add(0x0001_0001).wrapping_add((sum >> 8) & EVERY_OTHER) >> 8) & EVERY_OTHER) << shift
    };
    Color((blend(0) | blend(8) | 0xff00_0000).to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_leave_no_seam_at_a_fractional_scale() {
        let mut picture = Picture::new(Color::BLACK);
        for tile in 0..10 {
            picture.fill(Rect::new(tile as f32 * 16.0 - 0.3, 0.0, 16.0, 16.0), Color::WHITE.faded(0.5));
        }
        let image = Image::from_picture(&picture, uvec2(200, 4), 1.37);
        assert!(image.pixels.iter().all(|&pixel| pixel == Color::hex(0x7f7f7f)));
    }

    #[test]
    fn blending_is_the_weighted_mean_of_each_channel() {
        for (alpha, level) in (0..=255_u32).flat_map(|alpha| (0..=255).map(move |level| (alpha, level))) {
            let (below, above) = ([level, 255, 0, 9], [255 - level, level, level / 3, alpha]);
            let mean = |channel: usize| ((above[channel] * alpha + below[channel] * (255 - alpha)) / 255) as u8;
            let [below, above] = [below, above].map(|channels| Color(channels.map(|channel| channel as u8)));
            assert_eq!(over(below, above), Color([mean(0), mean(1), mean(2), 255]));
        }
    }

    #[test]
    fn a_sprite_shows_its_own_frame_and_can_be_mirrored() {
        let pixels = [1, 2, 3, 4].map(Color::hex).to_vec();
        let image = Image { size: uvec2(4, 1), pixels }.into();
        let mut picture = Picture::new(Color::BLACK);
        let area = Rect::new(0.0, 0.0, 2.0, 1.0);
        picture.add_sprite(Sprite { image, corner: uvec2(2, 0), size: uvec2(2, 1), area, mirrored: true });
        assert_eq!(Image::from_picture(&picture, uvec2(4, 1), 2.0).pixels, [4, 4, 3, 3].map(Color::hex));
    }
}
