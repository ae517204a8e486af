//! Draws a picture through SDL's renderer, which usually means on the GPU.

use std::{io, sync::Arc};

use glam::{IVec2, UVec2};
use rustc_hash::FxHashMap;
use sdl2::pixels::PixelFormatEnum;
use sdl2::rect::FPoint;
use sdl2::render::{BlendMode, Texture, WindowCanvas};
use sdl2::video::Window;

use crate::engine::{Color, Decals, Drawable, Image, Mesh, PatchCache, Picture, Rect, Sprite, Vertex};

/// A window's SDL canvas, with the textures that have been uploaded to it.
pub struct Renderer {
    canvas: WindowCanvas,
    /// The uploaded images, by their addresses.
    textures: FxHashMap<*const Image, UploadedImage>,
    patches: PatchCache,
    /// Rectangles of the current colour that are waiting to be filled in one call.
    batch: Vec<sdl2::rect::Rect>,
    /// The canvas's current drawing colour.
    color: Color,
}

/// A texture and the image that it was made from. Holding the image keeps its address from being reused.
struct UploadedImage {
    image: Arc<Image>,
    texture: Texture,
}

impl Renderer {
    /// Returns whether the sdl2 crate can make a canvas for `window`.
    ///
    /// The crate panics at a pixel format that it has no name for, such as sdl2-compat's on a 30-bit display.
    #[expect(unsafe_code, reason = "the sdl2 crate's own call has that panic")]
    pub fn supports(window: &Window) -> bool {
        // SAFETY: the window is alive.
        let format = unsafe { sdl2::sys::SDL_GetWindowPixelFormat(window.raw()) };
        PixelFormatEnum::try_from(format).is_ok()
    }

    /// Creates a renderer for `window`, with vsync on.
    pub fn new(window: Window) -> io::Result<Self> {
        Ok(Self {
            canvas: window.into_canvas().present_vsync().build().map_err(io::Error::other)?,
            textures: FxHashMap::default(),
            patches: PatchCache::default(),
            batch: Vec::new(),
            color: Color::BLACK,
        })
    }

    pub fn window(&self) -> &Window {
        self.canvas.window()
    }

    pub fn window_mut(&mut self) -> &mut Window {
        self.canvas.window_mut()
    }

    /// Returns the size of the area that is drawn on, in real pixels.
    pub fn size_in_pixels(&self) -> UVec2 {
        self.canvas.output_size().unwrap_or_else(|_| self.window().drawable_size()).into()
    }

    /// Sets whether showing a frame waits for the display's refresh.
    #[expect(unsafe_code, reason = "the sdl2 crate doesn't wrap this call")]
    pub fn set_vsync(&mut self, on: bool) {
        // SDL's software renderer only imitates vsync by sleeping, which would fight the game loop's own timing.
        if self.canvas.info().name != "software" {
            // SAFETY: the renderer lives as long as the canvas.
            unsafe { sdl2::sys::SDL_RenderSetVSync(self.canvas.raw(), on.into()) };
        }
    }

    /// Draws `picture` at `scale` pixels to a unit, and shows it. Consecutive rectangles of one colour are batched.
    pub fn draw(&mut self, picture: &Picture, scale: f32) -> Result<(), String> {
        let window_size = self.size_in_pixels().as_ivec2();
        let clip_to_window = |rect: Rect| {
            let (min, max) = rect.pixel_corners(scale);
            sdl_rect(min.max(IVec2::ZERO), max.min(window_size))
        };
        self.set_color(picture.background);
        self.canvas.clear();
        for shape in &picture.shapes {
            match shape {
                Drawable::Rect(rect, color) => {
                    self.switch_batch_color(*color)?;
                    if let Some(visible) = clip_to_window(*rect) {
                        self.batch.push(visible);
                    }
                }
                Drawable::Text(text) => {
                    self.switch_batch_color(text.color)?;
                    self.batch.extend(text.glyph_rects().into_iter().filter_map(clip_to_window));
                }
                Drawable::Sprite(sprite) => {
                    self.flush_batch()?;
                    self.draw_sprite(sprite, scale)?;
                }
                Drawable::Decals(decals) => {
                    self.flush_batch()?;
                    self.draw_decals(decals, scale)?;
                }
                Drawable::Mesh(mesh) => {
                    self.flush_batch()?;
                    self.draw_mesh(mesh, scale)?;
                }
            }
        }
        self.flush_batch()?;
        self.canvas.present();
        // Each reload of a level brings new images. One that only the renderer holds can never be drawn again.
        self.free_textures(|image| Arc::strong_count(image) == 1);
        Ok(())
    }

    /// Sets the canvas's drawing colour, and turns blending on only if the colour is translucent.
    fn set_color(&mut self, color: Color) {
        self.color = color;
        let [red, green, blue, alpha] = color.0;
        self.canvas.set_draw_color((red, green, blue, alpha));
        self.canvas.set_blend_mode(if color.is_opaque() { BlendMode::None } else { BlendMode::Blend });
    }

    /// Makes `color` the colour of the next rectangles. If that is a change, the waiting rectangles are drawn first.
    fn switch_batch_color(&mut self, color: Color) -> Result<(), String> {
        if color != self.color {
            self.flush_batch()?;
            self.set_color(color);
        }
        Ok(())
    }

    /// Fills all the rectangles that are waiting in the batch, and empties it.
    fn flush_batch(&mut self) -> Result<(), String> {
        if !self.batch.is_empty() {
            self.canvas.fill_rects(&self.batch)?;
            self.batch.clear();
        }
        Ok(())
    }

    /// Copies a sprite's part of its image to the canvas, at `scale` pixels to a unit.
    fn draw_sprite(&mut self, sprite: &Sprite, scale: f32) -> Result<(), String> {
        self.upload(&sprite.image)?;
        let (min, max) = sprite.area.pixel_corners(scale);
        let Some(target) = sdl_rect(min, max) else { return Ok(()) };
        let source = sdl_rect(sprite.corner.as_ivec2(), (sprite.corner + sprite.size).as_ivec2());
        let texture = &self.textures[&Arc::as_ptr(&sprite.image)].texture;
        // `copy_ex` takes a slow path in the software renderer even when it has nothing to flip.
        if sprite.mirrored {
            self.canvas.copy_ex(texture, source, target, 0.0, None, true, false)
        } else {
            self.canvas.copy(texture, source, target)
        }
    }

    /// Draws `decals`, a batch of tiles from a map's own art, at `scale` pixels to one unit of the picture.
    ///
    /// The engine scales the tiles into cached images called patches. Those are copied pixel for pixel, so that the GPU
    /// shows exactly what the engine's own painter would.
    fn draw_decals(&mut self, decals: &Decals, scale: f32) -> Result<(), String> {
        let window_size = self.size_in_pixels();
        let mut visible_patches = Vec::new();
        self.patches.for_each_visible(decals, scale, window_size, |patch, part| {
            visible_patches.push((patch.image.clone(), part))
        });
        for (image, part) in visible_patches {
            self.upload(&image)?;
            let rect_at = |corner: UVec2| sdl_rect(corner.as_ivec2(), (corner + part.size).as_ivec2());
            let texture = &self.textures[&Arc::as_ptr(&image)].texture;
            self.canvas.copy(texture, rect_at(part.source), rect_at(part.target))?;
        }
        Ok(())
    }

    /// Draws the triangles of `mesh`, at `scale` pixels to a unit.
    fn draw_mesh(&mut self, mesh: &Mesh, scale: f32) -> Result<(), String> {
        let (min, max) = mesh.clip.pixel_corners(scale);
        let Some(clip) = sdl_rect(min, max) else { return Ok(()) };
        self.upload(&mesh.texture)?;
        let to_sdl = |vertex: &Vertex| {
            let [red, green, blue, alpha] = vertex.color.0;
            sdl2::render::Vertex {
                position: FPoint::new(vertex.position.x * scale, vertex.position.y * scale),
                color: (red, green, blue, alpha).into(),
                tex_coord: FPoint::new(vertex.uv.x, vertex.uv.y),
            }
        };
        let vertices: Vec<sdl2::render::Vertex> = mesh.vertices.iter().map(to_sdl).collect();
        let texture = &self.textures[&Arc::as_ptr(&mesh.texture)].texture;
        self.canvas.set_clip_rect(clip);
        let drawn = self.canvas.render_geometry(&vertices, Some(texture), &mesh.indices);
        self.canvas.set_clip_rect(None);
        drawn
    }

    /// Creates a texture for `image`, unless it already has one.
    fn upload(&mut self, image: &Arc<Image>) -> Result<(), String> {
        if self.textures.contains_key(&Arc::as_ptr(image)) {
            return Ok(());
        }
        let texture = self.canvas.create_texture_static(PixelFormatEnum::RGBA32, image.size.x, image.size.y);
        let mut texture = texture.map_err(|cause| cause.to_string())?;
        let bytes_per_row = image.size.x as usize * size_of::<Color>();
        texture.update(None, &image.bytes(), bytes_per_row).map_err(|cause| cause.to_string())?;
        let is_opaque = image.pixels.iter().all(|pixel| pixel.is_opaque());
        texture.set_blend_mode(if is_opaque { BlendMode::None } else { BlendMode::Blend });
        self.textures.insert(Arc::as_ptr(image), UploadedImage { image: image.clone(), texture });
        Ok(())
    }

    /// Destroys the texture of each uploaded image for which `should_free` returns true.
    #[expect(unsafe_code, reason = "a texture that is stored beside its canvas has to be freed by hand")]
    pub fn free_textures(&mut self, should_free: fn(&Arc<Image>) -> bool) {
        for (_, uploaded) in self.textures.extract_if(|_, uploaded| should_free(&uploaded.image)) {
            // SAFETY: the canvas that made the texture is still alive.
            unsafe { uploaded.texture.destroy() };
        }
    }
}

/// Returns the SDL rectangle from `min` to `max`, or `None` if it is empty, because SDL would widen it to one pixel.
fn sdl_rect(min: IVec2, max: IVec2) -> Option<sdl2::rect::Rect> {
    if min.x >= max.x || min.y >= max.y {
        return None;
    }
    Some(sdl2::rect::Rect::new(min.x, min.y, max.x.abs_diff(min.x), max.y.abs_diff(min.y)))
}
