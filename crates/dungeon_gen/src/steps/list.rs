//! Reading a list of steps: with or without parentheses, and with those of a registry.

use std::{
    cell::{Cell, RefCell},
    fmt,
};

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, EnumAccess, IntoDeserializer, VariantAccess, Visitor, value},
};

use crate::{
    MAX_STEPS,
    error::Error,
    steps::{Step, StepRegistry, registry::ReadStep},
};

thread_local! {
    /// Serde has no way to hand these down to a field.
    static REGISTRY: RefCell<Option<StepRegistry>> = const { RefCell::new(None) };
    static IS_IN_AREA: Cell<bool> = const { Cell::new(false) };
}

/// Runs `read` with the steps of `registry` known.
pub(crate) fn with_registry<T>(registry: &StepRegistry, read: impl FnOnce() -> T) -> T {
    let outer = REGISTRY.replace(Some(registry.clone()));
    let result = read();
    REGISTRY.set(outer);
    result
}

pub(crate) fn steps<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Step>, D::Error> {
    let steps = Vec::<Terse<Step>>::deserialize(deserializer)?;
    if steps.len() > MAX_STEPS {
        return Err(de::Error::custom(Error::StepCount(steps.len())));
    }
    Ok(steps.into_iter().map(|step| step.0).collect())
}

/// Refuses an area in an area before it is read, so that no file can nest deeply.
pub(crate) fn inner_steps<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Step>, D::Error> {
    if IS_IN_AREA.replace(true) {
        return Err(de::Error::custom(
            "an area cannot hold another; put it after this one",
        ));
    }
    let steps = steps(deserializer);
    IS_IN_AREA.set(false);
    steps
}

/// Reads `doors` as `doors()`. It wraps the step and each layer of serde's that reads one.
struct Terse<T>(T);

impl<'de> Deserialize<'de> for Terse<Step> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Step", &[], Terse(()))
    }
}

impl<'de> Visitor<'de> for Terse<()> {
    type Value = Terse<Step>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a step")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, step: A) -> Result<Self::Value, A::Error> {
        if REGISTRY.with_borrow(Option::is_none) {
            return Step::deserialize(value::EnumAccessDeserializer::new(Terse(step))).map(Terse);
        }
        let (Identifier::Any(name), parameters) = step.variant()?;
        let step = match REGISTRY.with_borrow(|registry| registry.as_ref()?.get(&name)) {
            Some(read) => Terse(parameters).newtype_variant_seed(Registered(read)),
            None => Step::deserialize(value::EnumAccessDeserializer::new(Terse(Named(
                name, parameters,
            )))),
        };
        step.map(Terse)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier)]
enum Identifier {
    Any(String),
}

/// A step whose name has been read already.
struct Named<A>(String, A);

impl<'de, A: VariantAccess<'de>> EnumAccess<'de> for Named<A> {
    type Error = A::Error;
    type Variant = A;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, A), A::Error> {
        let name: value::StringDeserializer<A::Error> = self.0.into_deserializer();
        Ok((seed.deserialize(name)?, self.1))
    }
}

struct Registered(ReadStep);

impl<'de> DeserializeSeed<'de> for Registered {
    type Value = Step;

    fn deserialize<D: Deserializer<'de>>(self, parameters: D) -> Result<Step, D::Error> {
        (self.0)(&mut <dyn erased_serde::Deserializer>::erase(parameters))
            .map_err(de::Error::custom)
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Terse<A> {
    type Error = A::Error;
    type Variant = Terse<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let (name, parameters) = self.0.variant_seed(seed)?;
        Ok((name, Terse(parameters)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Terse<A> {
    type Error = A::Error;

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        // The seed is left unused if there are no parentheses.
        let mut unused = Some(seed);
        let parameters = self.0.newtype_variant_seed(Terse(&mut unused));
        let none = value::MapDeserializer::new(std::iter::empty::<((), ())>());
        unused.map_or(parameters, |seed| seed.deserialize(none))
    }

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, A::Error> {
        self.0.tuple_variant(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.0.struct_variant(fields, visitor)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Terse<&mut Option<S>> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        let seed = self.0.take().expect("each seed is wrapped once");
        seed.deserialize(deserializer)
    }
}
