//! Draws a picture through SDL's renderer.

use std::{io, sync::Arc};

use glam::{IVec2, UVec2};
use rustc_hash::FxHashMap;
use sdl2::pixels::PixelFormatEnum;
use sdl2::render::{BlendMode, Texture, WindowCanvas};
use sdl2::video::Window;

use crate::engine::{Color, Decals, Drawable, Image, PatchCache, Picture, Rect, Sprite};

pub struct Renderer {
    canvas: WindowCanvas,
    /// The images of the last frame, already uploaded, by their addresses.
    textures: FxHashMap<*const Image, (Arc<Image>, Texture)>,
    patches: PatchCache,
    /// Rectangles of one colour, to be filled in one call.
    batch: Vec<sdl2::rect::Rect>,
}

impl Renderer {
    /// The sdl2 crate panics at a canvas for pixels that it has no name for, as sdl2-compat's are on a 30-bit display.
    #[expect(unsafe_code, reason = "the sdl2 crate's own call has that panic")]
    pub fn suits(window: &Window) -> bool {
        // SAFETY: the window is alive.
        PixelFormatEnum::try_from(unsafe { sdl2::sys::SDL_GetWindowPixelFormat(window.raw()) }).is_ok()
    }

    pub fn new(window: Window) -> io::Result<Self> {
        let builder = window.into_canvas().present_vsync();
        let (textures, patches, batch) = Default::default();
        Ok(Self { canvas: builder.build().map_err(io::Error::other)?, textures, patches, batch })
    }

    pub fn window(&self) -> &Window {
        self.canvas.window()
    }

    pub fn window_mut(&mut self) -> &mut Window {
        self.canvas.window_mut()
    }

    pub fn pixels(&self) -> UVec2 {
        self.canvas.output_size().unwrap_or_else(|_| self.window().drawable_size()).into()
    }

    #[expect(unsafe_code, reason = "the sdl2 crate doesn't wrap this call")]
    pub fn set_vsync(&mut self, on: bool) {
        // The software renderer only imitates vsync, by sleeping, which would fight the loop's own deadline.
        if self.canvas.info().name != "software" {
            // SAFETY: the renderer lives as long as the canvas.
            unsafe { sdl2::sys::SDL_RenderSetVSync(self.canvas.raw(), on.into()) };
        }
    }

    pub fn draw(&mut self, picture: &Picture, scale: f32) -> Result<(), String> {
        let limit = self.pixels().as_ivec2();
        let clipped = |rect: Rect| {
            let (min, max) = rect.pixel_corners(scale);
            sdl_rect(min.max(IVec2::ZERO), max.min(limit))
        };
        let mut color = picture.background;
        self.set_color(color);
        self.canvas.clear();
        for shape in &picture.shapes {
            match shape {
                Drawable::Rect(rect, next) => {
                    self.change_color(&mut color, *next)?;
                    self.batch.extend(clipped(*rect));
                }
                Drawable::Text(text) => {
                    self.change_color(&mut color, text.color)?;
                    self.batch.extend(text.glyph_rects().into_iter().filter_map(clipped));
                }
                Drawable::Sprite(sprite) => {
                    self.flush()?;
                    self.stamp(sprite, scale)?;
                }
                Drawable::Decals(decals) => {
                    self.flush()?;
                    self.stick(decals, scale)?;
                }
            }
        }
        self.flush()?;
        self.canvas.present();
        // Each reload of a level brings new images; those that only this holds can never be drawn again.
        self.forget_images(|image| Arc::strong_count(image) == 1);
        Ok(())
    }

    fn set_color(&mut self, color: Color) {
        let [red, green, blue, alpha] = color.0;
        self.canvas.set_draw_color((red, green, blue, alpha));
        self.canvas.set_blend_mode(if color.is_opaque() { BlendMode::None } else { BlendMode::Blend });
    }

    fn change_color(&mut self, current: &mut Color, next: Color) -> Result<(), String> {
        if std::mem::replace(current, next) != next {
            self.flush()?;
            self.set_color(next);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), String> {
        if !self.batch.is_empty() {
            self.canvas.fill_rects(&self.batch)?;
            self.batch.clear();
        }
        Ok(())
    }

    fn stamp(&mut self, sprite: &Sprite, scale: f32) -> Result<(), String> {
        self.upload(&sprite.image)?;
        let (min, max) = sprite.area.pixel_corners(scale);
        let Some(target) = sdl_rect(min, max) else { return Ok(()) };
        let source = sdl_rect(sprite.corner.as_ivec2(), (sprite.corner + sprite.size).as_ivec2());
        let texture = &self.textures[&Arc::as_ptr(&sprite.image)].1;
        // `copy_ex` takes a slow path in the software renderer even when it has nothing to turn.
        if sprite.mirrored {
            self.canvas.copy_ex(texture, source, target, 0.0, None, true, false)
        } else {
            self.canvas.copy(texture, source, target)
        }
    }

    /// A patch is copied pixel for pixel, so a GPU shows what the engine's own painter does.
    fn stick(&mut self, decals: &Decals, scale: f32) -> Result<(), String> {
        let (size, mut shown) = (self.pixels(), Vec::new());
        self.patches.for_each_visible(decals, scale, size, |patch, showing| shown.push((patch.image.clone(), showing)));
        shown.into_iter().try_for_each(|(image, showing)| {
            self.upload(&image)?;
            let at = |corner: UVec2| sdl_rect(corner.as_ivec2(), (corner + showing.size).as_ivec2());
            self.canvas.copy(&self.textures[&Arc::as_ptr(&image)].1, at(showing.source), at(showing.target))
        })
    }

    fn upload(&mut self, image: &Arc<Image>) -> Result<(), String> {
        if self.textures.contains_key(&Arc::as_ptr(image)) {
            return Ok(());
        }
        let texture = self.canvas.create_texture_static(PixelFormatEnum::RGBA32, image.size.x, image.size.y);
        let mut texture = texture.map_err(|cause| cause.to_string())?;
        texture.update(None, &image.bytes(), image.size.x as usize * 4).map_err(|cause| cause.to_string())?;
        let opaque = image.pixels.iter().all(|pixel| pixel.is_opaque());
        texture.set_blend_mode(if opaque { BlendMode::None } else { BlendMode::Blend });
        self.textures.insert(Arc::as_ptr(image), (image.clone(), texture));
        Ok(())
    }

    #[expect(unsafe_code, reason = "a texture that is stored beside its canvas has to be freed by hand")]
    pub fn forget_images(&mut self, which: fn(&Arc<Image>) -> bool) {
        for (_, (_, texture)) in self.textures.extract_if(|_, (image, _)| which(image)) {
            // SAFETY: the canvas that made the texture is still alive.
            unsafe { texture.destroy() };
        }
    }
}

/// SDL would widen an empty rectangle to one pixel.
fn sdl_rect(min: IVec2, max: IVec2) -> Option<sdl2::rect::Rect> {
    min.cmplt(max).all().then(|| sdl2::rect::Rect::new(min.x, min.y, max.x.abs_diff(min.x), max.y.abs_diff(min.y)))
}
