//! Turns what the UI library has drawn into items of a [`Picture`], which any frontend can show.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive};
use egui::{Color32, TextureId, TexturesDelta};
use glam::{uvec2, vec2};

use super::theme::to_engine_color;
use crate::engine::{Color, Drawable, Image, Mesh, Picture, Rect, Vertex};

/// The images that the UI library has made: its letters, and the palette's pictures.
#[derive(Default)]
pub struct Textures(HashMap<TextureId, Arc<Image>>);

impl Textures {
    /// Adds the triangles of `primitives` to `picture`, in which one point is `scale` pixels.
    pub fn draw(
        &mut self,
        picture: &mut Picture,
        primitives: Vec<ClippedPrimitive>,
        mut changes: TexturesDelta,
        scale: f32,
    ) {
        for (id, deltas) in changes.set.drain() {
            for delta in deltas {
                self.update(id, &delta);
            }
        }
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            if let Primitive::Mesh(mesh) = primitive
                && let Some(texture) = self.0.get(&mesh.texture_id)
            {
                let clip = Rect {
                    min: vec2(clip_rect.min.x, clip_rect.min.y) * scale,
                    max: vec2(clip_rect.max.x, clip_rect.max.y) * scale,
                };
                let vertices = vertices_of(&mesh, scale);
                picture.shapes.push(Drawable::Mesh(Box::new(Mesh {
                    vertices,
                    indices: mesh.indices,
                    texture: texture.clone(),
                    clip,
                })));
            }
        }
        for id in changes.free.drain() {
            self.0.remove(&id);
        }
    }

    fn update(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(patch) = &delta.image;
        let [width, height] = patch.resolution();
        // The letters are white, even where they are transparent.
        let to_color = |pixel: &Color32| if pixel.a() == 0 { Color::WHITE.faded(0.0) } else { to_engine_color(*pixel) };
        let pixels: Vec<Color> = patch.pixels().iter().map(to_color).collect();
        match (delta.pos, self.0.get_mut(&id)) {
            (Some([left, top]), Some(texture)) => {
                // A frontend tells images apart by their addresses, so one that it still holds is copied first.
                let image = Arc::make_mut(texture);
                for (y, row) in (top..).zip(pixels.chunks(width.max(1))) {
                    let start = image.index(uvec2(left as u32, y as u32));
                    image.pixels[start..][..width].copy_from_slice(row);
                }
            }
            _ => _ = self.0.insert(id, Arc::new(Image { size: uvec2(width as u32, height as u32), pixels })),
        }
    }
}

fn vertices_of(mesh: &egui::Mesh, scale: f32) -> Vec<Vertex> {
    let convert = |vertex: &egui::epaint::Vertex| Vertex {
        position: vec2(vertex.pos.x, vertex.pos.y) * scale,
        uv: vec2(vertex.uv.x, vertex.uv.y),
        color: to_engine_color(vertex.color),
    };
    let mut vertices: Vec<Vertex> = mesh.vertices.iter().map(convert).collect();
    // A smooth edge fades to a corner that has no colour. It gets that of the shape, so that the edge isn't darkened.
    for triangle in mesh.indices.chunks(3) {
        let colors = triangle.iter().map(|&index| vertices[index as usize].color);
        let Some(solid) = colors.max_by_key(|color| color.alpha()).filter(|color| color.alpha() > 0) else { continue };
        for &index in triangle {
            let color = &mut vertices[index as usize].color;
            if color.alpha() == 0 {
                *color = solid.faded(0.0);
            }
        }
    }
    vertices
}
