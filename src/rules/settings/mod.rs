//! A level's tuning settings and a thing's parameters: how they are read, checked, converted and listed.
//!
//! Both are read through a [`Given`], whose methods take a name, a default and a range. That one call is the only place where
//! those are written. The tables that list settings and parameters are made by recording such calls.

mod core_settings;
mod error;
mod given;
mod table;
mod tuning;
mod tuning_spec;
mod unused;

pub use core_settings::MAX_AIR_MOVES;
pub(super) use core_settings::{CORE_SETTINGS, CoreSettings, is_core_setting};
pub use error::{ParameterError, Requirement, TuningError, UnusedSettings};
pub use given::Given;
pub(super) use given::even_size;
pub(super) use table::{HelpLines, discover_parameters};
pub use table::{ParameterInfo, Unit, ValueType};
pub use tuning::{Grip, Tuning};
pub use tuning_spec::TuningSpec;
