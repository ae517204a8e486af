//! Converts colours to and from vectors whose red, green, blue and opacity each run from 0 to 1.

use glam::Vec4;

use crate::engine::Color;

/// Returns a tint that multiplies only a colour's opacity, by `opacity`. `None` gives the tint that changes nothing.
pub fn opacity_tint(opacity: Option<f64>) -> Vec4 {
    Vec4::ONE.with_w(opacity.unwrap_or(1.0).clamp(0.0, 1.0) as f32)
}

/// Converts a colour's red, green, blue and opacity from bytes to fractions between 0 and 1.
#[inline]
pub fn to_fractions(color: Color) -> Vec4 {
    Vec4::from(color.0.map(f32::from)) / 255.0
}

/// Converts red, green, blue and opacity from fractions between 0 and 1 to the nearest colour.
#[inline]
pub fn from_fractions(fractions: Vec4) -> Color {
    Color((fractions * 255.0 + 0.5).to_array().map(|channel| channel as u8))
}
