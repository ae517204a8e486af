//! Pixels in memory, and painting a picture on them with no device.

use glam::{IVec2, UVec2, uvec2};

use super::{Color, Picture, Rect, Shape, Sprite};

/// Rows of pixels, from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Width and height.
    pub size: UVec2,
    /// `size.x * size.y` of them.
    pub pixels: Vec<Color>,
}

impl Image {
    /// Paints `picture` with `scale` pixels to its unit.
    pub fn of(picture: &Picture, size: UVec2, scale: f32) -> Self {
        let mut image = Self { size, pixels: vec![picture.background; size.x as usize * size.y as usize] };
        picture.shapes.iter().for_each(|shape| image.paint(shape, scale));
        image
    }

    /// The colour of one pixel.
    pub fn get(&self, pixel: UVec2) -> Color {
        self.pixels[self.index(pixel)]
    }

    /// Red, green, blue and opacity for each pixel in turn.
    pub fn bytes(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|color| color.0).collect()
    }

    /// Paints one more shape.
    pub fn paint(&mut self, shape: &Shape, scale: f32) {
        match shape {
            Shape::Rect(rect, color) => self.fill(*rect, *color, scale),
            Shape::Text(text) => text.strokes().into_iter().for_each(|stroke| self.fill(stroke, text.color, scale)),
            Shape::Sprite(sprite) => self.stamp(sprite, scale),
        }
    }

    fn index(&self, pixel: UVec2) -> usize {
        pixel.y as usize * self.size.x as usize + pixel.x as usize
    }

    fn clipped(&self, rect: Rect, scale: f32) -> (UVec2, UVec2) {
        let clip = |corner: IVec2| corner.max(IVec2::ZERO).as_uvec2().min(self.size);
        let (min, max) = rect.pixels(scale);
        (clip(min), clip(max).max(clip(min)))
    }

    fn fill(&mut self, rect: Rect, color: Color, scale: f32) {
        let (min, max) = self.clipped(rect, scale);
        for y in min.y..max.y {
            let span = self.index(uvec2(min.x, y))..self.index(uvec2(max.x, y));
            if color.is_opaque() {
                self.pixels[span].fill(color);
            } else {
                self.pixels[span].iter_mut().for_each(|pixel| *pixel = over(*pixel, color));
            }
        }
    }

    fn stamp(&mut self, sprite: &Sprite, scale: f32) {
        let (min, max) = self.clipped(sprite.area, scale);
        for pixel in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| uvec2(x, y))) {
            let mut across = ((pixel.as_vec2() + 0.5) / scale - sprite.area.min) / sprite.area.size();
            if sprite.mirrored {
                across.x = 1.0 - across.x;
            }
            let source = sprite.corner + (across * sprite.size.as_vec2()).as_uvec2().min(sprite.size - 1);
            let index = self.index(pixel);
            self.pixels[index] = over(self.pixels[index], sprite.image.get(source));
        }
    }
}

fn over(below: Color, above: Color) -> Color {
    let alpha = u16::from(above.0[3]);
    let blend = |at: usize| ((u16::from(above.0[at]) * alpha + u16::from(below.0[at]) * (255 - alpha)) / 255) as u8;
    Color([blend(0), blend(1), blend(2), u8::MAX])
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
        let image = Image::of(&picture, uvec2(200, 4), 1.37);
        assert!(image.pixels.iter().all(|&pixel| pixel == Color::hex(0x7f7f7f)));
    }

    #[test]
    fn a_sprite_shows_its_own_frame_and_can_be_mirrored() {
        let pixels = [1, 2, 3, 4].map(Color::hex).to_vec();
        let image = Image { size: uvec2(4, 1), pixels }.into();
        let mut picture = Picture::new(Color::BLACK);
        let area = Rect::new(0.0, 0.0, 2.0, 1.0);
        picture.stamp(Sprite { image, corner: uvec2(2, 0), size: uvec2(2, 1), area, mirrored: true });
        assert_eq!(Image::of(&picture, uvec2(4, 1), 2.0).pixels, [4, 4, 3, 3].map(Color::hex));
    }
}
