//! Blend modes, by the formulas in the W3C's "Compositing and Blending" specification.

use glam::{Vec4, vec4};

use super::colors::{from_fractions, to_fractions};
use crate::engine::Color;

/// How a layer's colours are combined with the colours below it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum BlendMode {
    #[default]
    Normal,
    Add,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    /// Aseprite has this mode, and Tiled doesn't.
    Subtract,
    /// Aseprite has this mode, and Tiled doesn't.
    Divide,
}

/// Paints `color` over `pixel` with a blend `mode`. If there is a `tint`, the colour is multiplied by it first.
#[inline]
pub fn blend_pixel(pixel: &mut Color, color: Color, tint: Option<Vec4>, mode: BlendMode) {
    if tint.is_none() && mode == BlendMode::Normal && color.is_opaque() {
        *pixel = color;
        return;
    }
    let tint = tint.unwrap_or(Vec4::ONE);
    // A colour whose opacity rounds to 0 changes nothing, and compositing it could divide by zero.
    if f32::from(color.alpha()) * tint.w >= 0.5 {
        *pixel = from_fractions(mode.composite(to_fractions(color) * tint, to_fractions(*pixel)));
    }
}

impl BlendMode {
    /// Returns the blend mode that has this name in a Tiled map. As in Tiled, an unknown name means `Normal`.
    pub fn from_tiled_name(name: &str) -> Self {
        match name {
            "add" => Self::Add,
            "multiply" => Self::Multiply,
            "screen" => Self::Screen,
            "overlay" => Self::Overlay,
            "darken" => Self::Darken,
            "lighten" => Self::Lighten,
            "color-dodge" => Self::ColorDodge,
            "color-burn" => Self::ColorBurn,
            "hard-light" => Self::HardLight,
            "soft-light" => Self::SoftLight,
            "difference" => Self::Difference,
            "exclusion" => Self::Exclusion,
            _ => Self::Normal,
        }
    }

    /// Returns the colour that results from painting `front` over `back` in this blend mode.
    ///
    /// Each is red, green, blue and opacity from 0 to 1, not premultiplied. `front` must not be fully transparent.
    fn composite(self, front: Vec4, back: Vec4) -> Vec4 {
        if self == Self::Add {
            let opacity = (front.w + back.w).min(1.0);
            let sum = (front * front.w + back * back.w).min(Vec4::ONE);
            return (sum / opacity).with_w(opacity);
        }
        let mut source = front;
        if self != Self::Normal {
            let blend = |channel: usize| self.blend_channel(front[channel], back[channel]);
            // Where the back is transparent, there is nothing to blend with, and the front keeps its own colour.
            source = front.lerp(vec4(blend(0), blend(1), blend(2), 1.0), back.w);
        }
        let back_weight = back.w * (1.0 - front.w);
        let opacity = front.w + back_weight;
        ((source * front.w + back * back_weight) / opacity).with_w(opacity)
    }

    /// Applies this blend mode's formula to one channel of two opaque colours. The values run from 0 to 1.
    fn blend_channel(self, front: f32, back: f32) -> f32 {
        match self {
            Self::Normal => front,
            Self::Add => (front + back).min(1.0),
            Self::Multiply => front * back,
            Self::Screen => front + back - front * back,
            Self::Overlay => Self::HardLight.blend_channel(back, front),
            Self::Darken => front.min(back),
            Self::Lighten => front.max(back),
            Self::ColorDodge => (back / (1.0 - front).max(f32::EPSILON)).min(1.0),
            Self::ColorBurn => 1.0 - Self::ColorDodge.blend_channel(1.0 - front, 1.0 - back),
            Self::HardLight if front <= 0.5 => Self::Multiply.blend_channel(2.0 * front, back),
            Self::HardLight => Self::Screen.blend_channel(2.0 * front - 1.0, back),
            Self::SoftLight if front <= 0.5 => back - (1.0 - 2.0 * front) * back * (1.0 - back),
            Self::SoftLight => {
                let lightened = if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() };
                back + (2.0 * front - 1.0) * (lightened - back)
            }
            Self::Difference => (front - back).abs(),
            Self::Exclusion => front + back - 2.0 * front * back,
            Self::Subtract => (back - front).max(0.0),
            Self::Divide => (back / front.max(f32::EPSILON)).min(1.0),
        }
    }
}
