//! Abilities: the player's moves beyond running and jumping. Any of them can be used together.
//!
//! An [`Ability`] is registered once for a program. For each level it makes a [`Moves`], which holds its closures. Those that
//! the player has at the moment are gathered in a `Moveset`, and are called with a [`Guy`] during the player's tick.

mod figure;
mod guy;
mod memory;
mod moves;
mod moveset;
pub(super) mod number;
pub(super) mod power;
mod reach;

use std::fmt;
use std::sync::Arc;

use crate::rules::settings::{HelpLines, is_core_setting};
use crate::rules::{Given, Placement, Problem};
pub use figure::Figure;
pub use guy::Guy;
pub(crate) use memory::AbilityMemory;
pub use memory::Numbers;
pub(super) use memory::{MemoryEntry, NO_ABILITY};
pub use moves::{Moves, When};
pub(crate) use moveset::{AbilityInstance, Moveset};
use number::Number;
pub(super) use number::hash_name;
use power::Power;
pub(crate) use reach::AirMove;
pub use reach::Reach;

type Instantiate = dyn Fn(&Placement) -> Result<Moves, Problem> + Send + Sync;

/// What decides whether the player starts with an ability.
#[derive(Clone, Copy)]
enum Switch {
    /// The setting that is named after the ability, which is `true` or `false`.
    Named { default: bool },
    /// A function that reads the tuning.
    Custom(fn(&Given) -> Result<bool, Problem>),
}

/// One of the player's moves: a name, some settings for a level's `[tuning]`, and a function that makes its [`Moves`].
///
/// The player has it in every level, unless the tuning says `NAME = false`. A `power` can then give it to them.
///
/// ```
/// use boxhop::rules::{Ability, Moves, When};
///
/// let parachute = Ability::new("parachute", &["parachute_speed"], |place| {
///     let speed = place.speed("parachute_speed", 2.0)?;
///     Ok(Moves::new().on(When::Move, move |guy| guy.velocity.y = guy.velocity.y.min(speed)))
/// });
/// let kinds = boxhop::kinds::built_in().with_ability(parachute);
/// assert!(kinds.settings().contains(&"parachute_speed"));
/// ```
#[derive(Clone)]
pub struct Ability {
    pub(in crate::rules) name: &'static str,
    pub(in crate::rules) settings: &'static [&'static str],
    /// The heading under which its settings are listed.
    pub(in crate::rules) group: &'static str,
    pub(in crate::rules) help: HelpLines,
    switch: Switch,
    pub(in crate::rules) instantiate: Arc<Instantiate>,
    /// The Rust path of the function that the ability was made with.
    pub(crate) source_path: &'static str,
}

impl Ability {
    /// Makes an ability that accepts the named `settings`. When a level is built, `build` is called once. It reads the
    /// settings from its [`Placement`], and returns the ability's [`Moves`] for that level.
    pub fn new(
        name: &'static str,
        settings: &'static [&'static str],
        build: impl Fn(&Placement) -> Result<Moves, Problem> + Send + Sync + 'static,
    ) -> Self {
        let source_path = std::any::type_name_of_val(&build);
        Self {
            name,
            settings,
            group: name,
            help: HelpLines::default(),
            switch: Switch::Named { default: true },
            instantiate: Arc::new(build),
            source_path,
        }
    }

    /// Adds a line of `help` for one of this ability's settings, which
    /// [`Kinds::setting_table`](crate::rules::Kinds::setting_table) then lists. The ability's own name counts as a setting.
    ///
    /// # Panics
    /// If the ability has no setting of that name.
    #[track_caller]
    pub fn help(mut self, setting: &'static str, help: &'static str) -> Self {
        assert!(
            self.setting_names().any(|name| name == setting),
            "the ability `{}` has no setting `{setting}`",
            self.name
        );
        self.help.set(setting, help);
        self
    }

    /// Lists this ability's settings under the heading `group`, such as "jumping". By default the heading is its name.
    pub fn group(self, group: &'static str) -> Self {
        Self { group, ..self }
    }

    /// Leaves this ability off until a level's tuning says `NAME = true`, or a `power` gives it.
    pub fn off_by_default(self) -> Self {
        Self { switch: Switch::Named { default: false }, ..self }
    }

    /// Has `is_on` decide from the tuning whether the player starts with this ability. It then has no setting of its own name.
    pub fn on_if(self, is_on: fn(&Given) -> Result<bool, Problem>) -> Self {
        Self { switch: Switch::Custom(is_on), ..self }
    }

    /// Returns whether a setting that is named after this ability turns it on or off.
    pub(in crate::rules) fn has_named_switch(&self) -> bool {
        matches!(self.switch, Switch::Named { .. })
    }

    /// Returns the ability's name, which is also the setting that turns it on or off.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Returns the name of each setting that this ability accepts, beginning with its own name.
    pub(in crate::rules) fn setting_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.has_named_switch().then_some(self.name).into_iter().chain(self.settings.iter().copied())
    }

    /// Returns whether the level's tuning says `NAME = false` for this ability, so that the player can get it only from
    /// a pick-up. `level` reads the tuning's settings.
    ///
    /// An ability that is named after one of the rules' own settings, such as `dash`, always gives false. Such a
    /// setting is part of the [`Tuning`](crate::rules::Tuning), which pick-ups change, and the ability checks it for
    /// itself with [`Moves::only_if`].
    pub(in crate::rules) fn is_switched_off(&self, level: &Placement) -> Result<bool, Problem> {
        Ok(match self.switch {
            Switch::Named { default } => !is_core_setting(self.name) && !level.flag(self.name, default)?,
            Switch::Custom(is_on) => !is_on(level)?,
        })
    }

    /// Returns whether this ability is one of boxhop's own, and not a program's.
    pub(in crate::rules) fn is_built_in(&self) -> bool {
        self.source_path.starts_with("boxhop::kinds::")
    }
}

impl fmt::Debug for Ability {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Ability").field("name", &self.name).field("settings", &self.settings).finish_non_exhaustive()
    }
}
