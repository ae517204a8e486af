//! Kinds, which are the sorts of entity and of terrain, and the register of kinds and abilities that a level is built from.

pub(super) mod instantiate;
pub(super) mod material;
pub(super) mod placement;
mod tables;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::rules::settings::HelpLines;
use crate::rules::{
    Ability, Entity, Given, Material, Message, Part, Placement, Problem, Terrain, Thing, Tile, Tuning, unknown_name,
};

type Instantiate = dyn Fn(&Placement) -> Result<Instance, Problem> + Send + Sync;

/// What a kind makes of one thing in a level.
pub(in crate::rules) enum Instance {
    Part(Box<Part>),
    Material(Box<Material>),
}

/// The source of a kind that is written as data.
struct KindTable {
    /// Its parameters are the keys of the table.
    definition: Thing,
    /// What is odd about the table, such as a state that can't be reached.
    notes: Vec<Message>,
}

/// A function that makes a kind from the keys of a `[kinds.NAME]` table.
type TableReader = fn(&Thing) -> Result<Kind, Problem>;

/// One sort of thing that a level can hold: a name for legends, and a function that makes a [`Part`] wherever a level
/// places one.
///
/// ```
/// use boxhop::rules::{Entity, Kind, Mail, Part, Scene};
///
/// let mine = Kind::new("mine", &[], |place| {
///     let update = |mine: Entity, scene: &mut Scene| {
///         if scene.guy_touches(mine.body()) {
///             scene.post_to_guy(Mail::HURT);
///         }
///         mine
///     };
///     Ok(Part::new(place.standing([0.5, 0.25]), update, |mine, pen| pen.fill(pen.body(mine), pen.palette.danger)))
/// });
/// let kinds = boxhop::kinds::built_in().with(mine);
/// let start = boxhop::start_with(&kinds, "+++\nlegend.m = 'mine'\n+++\n@.m.\n####")?;
/// assert_eq!(boxhop::play(&start, "20,R")?.count("death"), 1);
/// # Ok::<(), boxhop::Problem>(())
/// ```
#[derive(Clone)]
pub struct Kind {
    name: &'static str,
    parameters: &'static [&'static str],
    description: &'static str,
    help: HelpLines,
    instantiate: Arc<Instantiate>,
    /// The tile of its cells, if it is terrain.
    tile: Option<Tile>,
    /// The `[kinds.NAME]` table that it was made from, if it is written as data.
    table: Option<Arc<KindTable>>,
    /// Whether a map's class means this kind only if it is spelt exactly as its name is.
    needs_exact_name: bool,
    /// The Rust path of the function that the kind was made with. Nothing else tells two kinds of one name apart.
    pub(crate) source_path: &'static str,
}

impl Kind {
    /// The name of the kind that the player moves.
    pub const GUY: &str = "guy";

    /// Makes a kind that accepts the named `parameters`. When a level is built, `build` is called once for each thing of this
    /// kind. It reads the parameters from its [`Placement`], and returns the thing's [`Part`].
    pub fn new(
        name: &'static str,
        parameters: &'static [&'static str],
        build: impl Fn(&Placement) -> Result<Part, Problem> + Send + Sync + 'static,
    ) -> Self {
        let source_path = std::any::type_name_of_val(&build);
        let instantiate = Arc::new(move |place: &Placement| Ok(Instance::Part(Box::new(build(place)?))));
        Self::with_instantiate(name, parameters, None, instantiate, source_path)
    }

    /// Makes a kind of terrain, whose cells are `tile`. When a level is built, `build` is called once for all the cells that
    /// have the same parameters, and returns their [`Material`].
    pub fn terrain(
        name: &'static str,
        parameters: &'static [&'static str],
        tile: Tile,
        build: impl Fn(&Placement) -> Result<Material, Problem> + Send + Sync + 'static,
    ) -> Self {
        let source_path = std::any::type_name_of_val(&build);
        let instantiate = Arc::new(move |place: &Placement| Ok(Instance::Material(Box::new(build(place)?))));
        Self::with_instantiate(name, parameters, Some(tile), instantiate, source_path)
    }

    fn with_instantiate(
        name: &'static str,
        parameters: &'static [&'static str],
        tile: Option<Tile>,
        instantiate: Arc<Instantiate>,
        source_path: &'static str,
    ) -> Self {
        let help = HelpLines::default();
        Self {
            name,
            parameters,
            description: "",
            help,
            instantiate,
            tile,
            table: None,
            needs_exact_name: false,
            source_path,
        }
    }

    /// Says in a sentence what this kind does. The editor shows it in the palette, and above a thing's parameters.
    pub fn describe(self, description: &'static str) -> Self {
        Self { description, ..self }
    }

    /// Returns what this kind does, or an empty text if it hasn't been [described](Self::describe).
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Adds a line of `help` for one of this kind's parameters, which [`Kinds::parameter_table`] then lists.
    ///
    /// # Panics
    /// If the kind has no parameter of that name.
    #[track_caller]
    pub fn help(mut self, parameter: &'static str, help: &'static str) -> Self {
        assert!(self.parameters.contains(&parameter), "the kind `{}` has no parameter `{parameter}`", self.name);
        self.help.set(parameter, help);
        self
    }

    /// Records that this kind was made from the table `definition`, about which there are these `notes`.
    pub(crate) fn made_from_table(self, definition: Thing, notes: Vec<Message>) -> Self {
        Self { table: Some(Arc::new(KindTable { definition, notes })), ..self }
    }

    /// Returns whether this kind is written as a table of states, and not in Rust.
    pub fn is_table(&self) -> bool {
        self.table.is_some()
    }

    /// Returns the keys of the table that this kind was made from, as a thing's parameters, if it is written as data.
    pub(crate) fn table(&self) -> Option<&Thing> {
        self.table.as_ref().map(|table| &table.definition)
    }

    /// Makes a map's class mean this kind only if it is spelt exactly as the kind's name is.
    pub(crate) fn named_exactly(self) -> Self {
        Self { needs_exact_name: true, ..self }
    }

    /// Returns whether a map means this kind by `class`.
    pub(crate) fn is_named_by(&self, class: &str) -> bool {
        if self.needs_exact_name { self.name == class.trim() } else { self.name.eq_ignore_ascii_case(class.trim()) }
    }

    /// Returns the name by which a legend places this kind.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Returns the names of this kind's parameters.
    pub fn parameters(&self) -> &'static [&'static str] {
        self.parameters
    }

    /// Returns the tile of this kind's cells if it is terrain, or `None` if it makes entities.
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// Checks that this kind has a parameter called `name`. If not, the error lists the parameters that it does have.
    pub(crate) fn check_parameter(&self, name: &str) -> Result<(), Problem> {
        if self.parameters.contains(&name) {
            return Ok(());
        }
        Err(unknown_name(&format!("{} parameter", self.name), name, self.parameters.iter().copied()))
    }

    /// Builds the part (the unchanging half of an entity) for `thing`, as if it were alone on `terrain`. That lets a
    /// map reader try out a thing before there is a level.
    ///
    /// Returns `None` if this kind is terrain, and fails if the thing's parameters are wrong.
    pub(crate) fn instantiate_alone(
        &self,
        thing: &Thing,
        terrain: &Terrain,
        tuning: &Tuning,
        kinds: &Kinds,
    ) -> Result<Option<Box<Part>>, Problem> {
        let level = Placement {
            area: thing.area,
            given: &Given::new(&thing.parameters, None, tuning.ticks_per_second),
            things: &[],
            kinds,
            switched_tags: &[],
            terrain,
            tuning,
            guy: Entity::new(thing.area),
        };
        match self.instantiate(thing, &level)? {
            Instance::Part(part) => Ok(Some(part)),
            Instance::Material(_) => Ok(None),
        }
    }

    /// Builds one `thing` of this kind, after checking the names of its parameters. The result is a part (the
    /// unchanging half of an entity) or a material (terrain such as ice).
    ///
    /// `level` supplies what is the same for the whole level, such as the terrain and the tuning. Its area and
    /// parameters are ignored.
    pub(in crate::rules) fn instantiate(&self, thing: &Thing, level: &Placement) -> Result<Instance, Problem> {
        for (name, parameter) in thing.parameters.iter() {
            self.check_parameter(name).map_err(|problem| problem.at(parameter.place.clone()))?;
        }
        let given = &Given::new(&thing.parameters, Some(&thing.kind), level.tuning.ticks_per_second);
        let placement = Placement { area: thing.area, given, ..*level };
        (self.instantiate)(&placement).map_err(|problem| problem.at(thing.place.clone()))
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Kind").field("name", &self.name).field("parameters", &self.parameters).finish_non_exhaustive()
    }
}

/// The kinds and the abilities that levels may use. Start from [`kinds::built_in`](crate::kinds::built_in), and add your own.
#[derive(Clone, Debug, Default)]
pub struct Kinds {
    kinds: Vec<Kind>,
    abilities: Vec<Ability>,
    table_reader: Option<TableReader>,
}

impl Kinds {
    /// Returns the name of each kind and each ability, with the Rust path of the function that it was made with. Comparing
    /// these lists shows whether a program has added or replaced any.
    pub(crate) fn source_paths(&self) -> Vec<(&'static str, &'static str)> {
        let of_kinds = self.placeable().chain(self.get(Kind::GUY)).map(|kind| (kind.name(), kind.source_path));
        let of_abilities = self.abilities.iter().map(|ability| (ability.name(), ability.source_path));
        of_kinds.chain(of_abilities).collect()
    }

    /// Adds `kind`, replacing any kind that has the same name.
    pub fn with(mut self, kind: Kind) -> Self {
        self.kinds.retain(|known| known.name != kind.name);
        self.kinds.push(kind);
        self
    }

    /// Adds `ability`, so that it acts after those that are already there. If one has the same name, it takes that one's
    /// place in the order instead.
    pub fn with_ability(mut self, ability: Ability) -> Self {
        match self.abilities.iter_mut().find(|known| known.name == ability.name) {
            Some(known) => *known = ability,
            None => self.abilities.push(ability),
        }
        self
    }

    /// Lets levels define kinds of their own, which `reader` makes from their tables.
    pub(crate) fn with_table_reader(self, reader: TableReader) -> Self {
        Self { table_reader: Some(reader), ..self }
    }

    /// Returns these kinds together with one for each of `tables`, which takes the place of any of the same name.
    pub(crate) fn with_tables(&self, tables: &[Thing]) -> Result<Cow<'_, Self>, Problem> {
        let mut kinds = Cow::Borrowed(self);
        for table in tables {
            let known = self.get(&table.kind).and_then(Kind::table);
            let is_known = known.is_some_and(|known| Arc::ptr_eq(&known.parameters, &table.parameters));
            if let Some(read) = self.table_reader.filter(|_| !is_known) {
                let kind = read(table)?;
                let listed = &mut kinds.to_mut().kinds;
                match listed.iter_mut().find(|known| known.name == kind.name) {
                    Some(known) => *known = kind,
                    None => listed.push(kind),
                }
            }
        }
        Ok(kinds)
    }

    /// Yields the notes about the table of each kind that has one.
    pub(in crate::rules) fn notes(&self) -> impl Iterator<Item = &Message> {
        self.kinds.iter().flat_map(|kind| &kind.table).flat_map(|table| &table.notes)
    }

    /// Returns the kind called `name`, if there is one.
    pub fn get(&self, name: &str) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    /// Returns every kind that a legend can place, which is all of them but the player's own.
    pub fn placeable(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().filter(|kind| kind.name != Kind::GUY)
    }

    /// Returns the abilities, in the order in which they act.
    pub fn abilities(&self) -> &[Ability] {
        &self.abilities
    }
}
