//! Textured triangles, which are what the editor's panels and text are made of, and how they are painted in software.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec4, uvec2, vec2};

use super::paint::alpha_blend;
use super::{Color, Image, Rect};

/// Triangles that share one texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// The corners of the triangles.
    pub vertices: Vec<Vertex>,
    /// Three indexes into `vertices` for each triangle, from back to front.
    pub indices: Vec<u32>,
    /// The image that the triangles show. It is sampled at the nearest pixel.
    pub texture: Arc<Image>,
    /// Nothing is drawn outside this rectangle.
    pub clip: Rect,
}

/// One corner of a triangle in a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Where it is in the picture.
    pub position: Vec2,
    /// The point of the texture that it shows. Each coordinate runs from 0 to 1.
    pub uv: Vec2,
    /// Multiplies the texture's colour.
    pub color: Color,
}

impl Mesh {
    /// Enlarges the mesh by `scale`, and then moves it by `offset`.
    pub(super) fn transform(&mut self, scale: f32, offset: Vec2) {
        for vertex in &mut self.vertices {
            vertex.position = vertex.position * scale + offset;
        }
        self.clip = Rect { min: self.clip.min * scale + offset, max: self.clip.max * scale + offset };
    }
}

impl Image {
    /// Paints `mesh` over this image. One unit of the picture becomes `scale` pixels.
    #[inline(never)]
    pub(super) fn paint_mesh(&mut self, mesh: &Mesh, scale: f32) {
        let (clip_min, clip_max) = mesh.clip.pixel_corners(scale);
        let clip = (clip_min.max(IVec2::ZERO), clip_max.min(self.size.as_ivec2()));
        for indices in mesh.indices.as_chunks::<3>().0 {
            let corners = indices.map(|index| {
                let vertex = mesh.vertices[index as usize];
                Vertex { position: vertex.position * scale, ..vertex }
            });
            self.paint_triangle(corners, &mesh.texture, clip);
        }
    }

    /// Paints the pixels whose centres are inside a triangle, a row at a time. A centre that lies exactly on an edge
    /// belongs to the triangle on its right or below it, so triangles that share an edge never overlap.
    fn paint_triangle(&mut self, mut corners: [Vertex; 3], texture: &Image, (clip_min, clip_max): (IVec2, IVec2)) {
        for (upper, lower) in [(0, 1), (1, 2), (0, 1)] {
            if corners[upper].position.y > corners[lower].position.y {
                corners.swap(upper, lower);
            }
        }
        let [top, middle, bottom] = corners.map(|corner| corner.position);
        let first_pixel_from = |edge: f32| (edge - 0.5).ceil() as i32;
        let rows = first_pixel_from(top.y).max(clip_min.y)..first_pixel_from(bottom.y).min(clip_max.y);
        if rows.is_empty() {
            return;
        }
        let Some(shading) = Shading::new(&corners, texture) else { return };
        let x_along = |from: Vec2, to: Vec2, y: f32| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);

        for row in rows {
            let y = row as f32 + 0.5;
            let long_side = x_along(top, bottom, y);
            let short_side = if y < middle.y { x_along(top, middle, y) } else { x_along(middle, bottom, y) };
            let start = first_pixel_from(long_side.min(short_side)).max(clip_min.x);
            let end = first_pixel_from(long_side.max(short_side)).min(clip_max.x);
            if start < end {
                let first = self.index(uvec2(start as u32, row as u32));
                let pixels = &mut self.pixels[first..][..(end - start) as usize];
                shading.paint_row(pixels, vec2(start as f32 + 0.5, y), texture);
            }
        }
    }
}

/// How the colour changes across one triangle.
enum Shading {
    /// Panels are large and of one colour, so that case is filled without any arithmetic for each pixel.
    Flat(Color),
    /// Letters and pictures have one tint. The gradient gives the pixel of the texture.
    Textured {
        tint: Color,
        texel: Gradient,
    },
    /// A shape's smooth edge shows one pixel of the texture, and changes its colour.
    Fading(Gradient),
    Varying {
        color: Gradient,
        texel: Gradient,
    },
}

impl Shading {
    /// Returns `None` if the triangle has no area.
    fn new(corners: &[Vertex; 3], texture: &Image) -> Option<Self> {
        let first = corners[0];
        let has_one_color = corners[1].color == first.color && corners[2].color == first.color;
        let has_one_texel = corners[1].uv == first.uv && corners[2].uv == first.uv;
        let size = texture.size.as_vec2();
        let tinted_first_texel = |tint: Color| tinted(texel_at(texture, first.uv * size), tint);
        let gradient = |value_at: &dyn Fn(Vertex) -> Vec4| {
            Gradient::through(corners.map(|corner| corner.position), corners.map(value_at))
        };
        let texel_gradient = || gradient(&|corner| (corner.uv * size).extend(0.0).extend(0.0));
        Some(match (has_one_color, has_one_texel) {
            (true, true) => Self::Flat(tinted_first_texel(first.color)),
            (true, false) => Self::Textured { tint: first.color, texel: texel_gradient()? },
            (false, true) => Self::Fading(gradient(&|corner| channels(tinted_first_texel(corner.color)))?),
            (false, false) => {
                Self::Varying { color: gradient(&|corner| channels(corner.color))?, texel: texel_gradient()? }
            }
        })
    }

    /// Paints a row of `pixels`, of which the first has its centre at `start`.
    fn paint_row(&self, pixels: &mut [Color], start: Vec2, texture: &Image) {
        match self {
            Self::Flat(color) if color.is_opaque() => pixels.fill(*color),
            Self::Flat(color) => {
                for pixel in pixels {
                    *pixel = alpha_blend(*pixel, *color);
                }
            }
            Self::Textured { tint, texel } => {
                let mut point = texel.at(start);
                for pixel in pixels {
                    let shown = texel_at(texture, vec2(point.x, point.y));
                    if shown.alpha() > 0 {
                        *pixel = alpha_blend(*pixel, tinted(shown, *tint));
                    }
                    point += texel.per_column;
                }
            }
            Self::Fading(color) => {
                let mut shown = color.at(start);
                for pixel in pixels {
                    *pixel = alpha_blend(*pixel, color_of(shown));
                    shown += color.per_column;
                }
            }
            Self::Varying { color, texel } => {
                let mut tint = color.at(start);
                let mut point = texel.at(start);
                for pixel in pixels {
                    *pixel = alpha_blend(*pixel, tinted(texel_at(texture, vec2(point.x, point.y)), color_of(tint)));
                    tint += color.per_column;
                    point += texel.per_column;
                }
            }
        }
    }
}

/// A value that changes linearly across the picture.
struct Gradient {
    origin: Vec2,
    at_origin: Vec4,
    per_column: Vec4,
    per_row: Vec4,
}

impl Gradient {
    /// Returns the gradient that has these `values` at these `points`, or `None` if the points lie on one line.
    fn through(points: [Vec2; 3], values: [Vec4; 3]) -> Option<Self> {
        let (side_1, side_2) = (points[1] - points[0], points[2] - points[0]);
        let (change_1, change_2) = (values[1] - values[0], values[2] - values[0]);
        let determinant = side_1.perp_dot(side_2);
        (determinant != 0.0).then(|| Self {
            origin: points[0],
            at_origin: values[0],
            per_column: (change_1 * side_2.y - change_2 * side_1.y) / determinant,
            per_row: (change_2 * side_1.x - change_1 * side_2.x) / determinant,
        })
    }

    fn at(&self, point: Vec2) -> Vec4 {
        let offset = point - self.origin;
        self.at_origin + self.per_column * offset.x + self.per_row * offset.y
    }
}

// These run for each pixel, and are written out since a page's program is optimised for size and would keep their loops.

#[inline]
fn channels(Color([red, green, blue, alpha]): Color) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), alpha.into())
}

#[inline]
fn color_of(channels: Vec4) -> Color {
    let rounded = channels + 0.5;
    Color([rounded.x as u8, rounded.y as u8, rounded.z as u8, rounded.w as u8])
}

/// Returns the pixel of `texture` that holds `point`, which is in its pixels.
#[inline]
fn texel_at(texture: &Image, point: Vec2) -> Color {
    texture.get(uvec2((point.x as u32).min(texture.size.x - 1), (point.y as u32).min(texture.size.y - 1)))
}

#[inline]
fn tinted(Color(color): Color, Color(tint): Color) -> Color {
    let product = |channel: usize| ((u32::from(color[channel]) * u32::from(tint[channel]) + 127) / 255) as u8;
    Color([product(0), product(1), product(2), product(3)])
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::engine::{Drawable, Picture};

    fn paint_quad(area: Rect, color: Color, texture: Image, clip: Rect) -> Image {
        let vertex = |x: f32, y: f32| Vertex { position: area.min + area.size() * vec2(x, y), uv: vec2(x, y), color };
        let vertices = vec![vertex(0.0, 0.0), vertex(1.0, 0.0), vertex(0.0, 1.0), vertex(1.0, 1.0)];
        let mesh = Mesh { vertices, indices: vec![0, 1, 2, 2, 1, 3], texture: texture.into(), clip };
        let picture = Picture { background: Color::BLACK, shapes: vec![Drawable::Mesh(Box::new(mesh))] };
        Image::from_picture(&picture, uvec2(8, 8), 1.0)
    }

    #[test]
    fn two_translucent_triangles_cover_a_rectangle_exactly_once() {
        let area = Rect::new(1.0, 2.0, 5.0, 5.0);
        let color = Color::WHITE.faded(0.5);
        let mut expected = Picture::new(Color::BLACK);
        expected.fill(area, color);
        let painted = paint_quad(area, color, Image::filled(UVec2::ONE, Color::WHITE), area.grown(99.0));
        assert_eq!(painted, Image::from_picture(&expected, uvec2(8, 8), 1.0));
    }

    #[test]
    fn a_texture_is_copied_pixel_for_pixel_within_the_clip() {
        let texture = Image { size: uvec2(8, 8), pixels: (1..=64).map(Color::hex).collect() };
        let painted =
            paint_quad(Rect::new(0.0, 0.0, 8.0, 8.0), Color::WHITE, texture.clone(), Rect::new(-3.0, 0.0, 20.0, 4.0));
        assert_eq!(painted.pixels[..32], texture.pixels[..32]);
        assert_eq!(painted.pixels[32..], [Color::BLACK; 32]);
    }
}
