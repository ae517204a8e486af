//! Colours.

use serde::{Deserialize, Serialize};

/// A colour as red, green, blue and opacity, each from 0 to 255. The default is fully transparent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// No colour at all.
    pub(crate) const TRANSPARENT: Self = Self([0; 4]);

    /// Makes an opaque colour from a number written as `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self(((rgb << 8) | 0xff).to_be_bytes())
    }

    /// Returns this colour with its opacity multiplied by `opacity`, which runs from 0 to 1.
    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity.min(1.0)) as u8])
    }

    /// Interpolates between two colours: an `amount` of 0 gives this one, and 1 gives `other`.
    pub fn mix(self, other: Self, amount: f32) -> Self {
        let mix = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * amount).round() as u8;
        Self(std::array::from_fn(|channel| mix(self.0[channel], other.0[channel])))
    }

    /// Returns the colour's opacity, from 0 for fully transparent to 255 for opaque.
    #[inline]
    pub fn alpha(self) -> u8 {
        self.0[3]
    }

    /// Returns whether the colour completely hides what is behind it.
    #[inline]
    pub fn is_opaque(self) -> bool {
        self.alpha() == u8::MAX
    }
}
