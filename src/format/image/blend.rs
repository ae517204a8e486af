//! How a colour is laid over another, by the formulas of the W3C's "Compositing and Blending".

use glam::{Vec3, Vec4};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Blend {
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
    /// Only Aseprite has this and the next.
    #[serde(skip)]
    Subtract,
    #[serde(skip)]
    Divide,
}

impl Blend {
    /// By Tiled's name for it. As in Tiled, any other is normal.
    pub fn named(name: &str) -> Self {
        Self::deserialize(StrDeserializer::<Error>::new(name)).unwrap_or_default()
    }

    /// `front`, which isn't clear, over `back`. No colour is premultiplied.
    pub fn lay(self, front: Vec4, back: Vec4) -> Vec4 {
        if self == Self::Add {
            let opacity = (front.w + back.w).min(1.0);
            return ((front * front.w + back * back.w).min(Vec4::ONE) / opacity).with_w(opacity);
        }
        let mixed = match self {
            Self::Normal => front,
            _ => front.lerp(Vec3::from([0, 1, 2].map(|it| self.mix(front[it], back[it]))).extend(1.0), back.w),
        };
        let showing = back.w * (1.0 - front.w);
        ((mixed * front.w + back * showing) / (front.w + showing)).with_w(front.w + showing)
    }

    /// One channel, where both are opaque.
    fn mix(self, front: f32, back: f32) -> f32 {
        match self {
            Self::Normal => front,
            Self::Add => (front + back).min(1.0),
            Self::Multiply => front * back,
            Self::Screen => front + back - front * back,
            Self::Overlay => Self::HardLight.mix(back, front),
            Self::Darken => front.min(back),
            Self::Lighten => front.max(back),
            Self::ColorDodge => (back / (1.0 - front).max(f32::EPSILON)).min(1.0),
            Self::ColorBurn => 1.0 - Self::ColorDodge.mix(1.0 - front, 1.0 - back),
            Self::HardLight if front <= 0.5 => Self::Multiply.mix(2.0 * front, back),
            Self::HardLight => Self::Screen.mix(2.0 * front - 1.0, back),
            Self::SoftLight if front <= 0.5 => back - (1.0 - 2.0 * front) * back * (1.0 - back),
            Self::SoftLight => {
                let lit = if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() };
                back + (2.0 * front - 1.0) * (lit - back)
            }
            Self::Difference => (front - back).abs(),
            Self::Subtract => (back - front).max(0.0),
            Self::Divide => (back / front.max(f32::EPSILON)).min(1.0),
            Self::Exclusion => front + back - 2.0 * front * back,
        }
    }
}
