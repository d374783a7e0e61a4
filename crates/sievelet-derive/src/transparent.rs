//! Reads the option `#[sievelet(transparent)]`.

use syn::{Attribute, Data, DeriveInput, Error, Result};

use crate::input::Body;

const MISPLACED: &str = "`#[sievelet(transparent)]` goes above a struct that has exactly one field";

/// Whether the type asks to be the same key as its only field.
pub fn is_transparent(input: &DeriveInput, body: &Body) -> Result<bool> {
    // An option that was silently ignored would leave a key that finds nothing.
    if let Some(attribute) = inner_attributes(input).find(is_ours) {
        return Err(Error::new_spanned(attribute, MISPLACED));
    }
    let has_one_field = matches!(body, Body::Struct(body) if body.fields.len() == 1);
    let mut is_asked = false;
    for attribute in input.attrs.iter().filter(is_ours) {
        attribute.parse_nested_meta(|option| {
            if !option.path.is_ident("transparent") {
                return Err(option.error("the only option is `transparent`"));
            }
            if !has_one_field {
                return Err(option.error(MISPLACED));
            }
            is_asked = true;
            Ok(())
        })?;
    }
    Ok(is_asked)
}

fn is_ours(attribute: &&Attribute) -> bool {
    attribute.path().is_ident("sievelet")
}

/// The attributes of the type's fields or variants.
fn inner_attributes(input: &DeriveInput) -> impl Iterator<Item = &Attribute> {
    let lists: Vec<_> = match &input.data {
        Data::Struct(data) => data.fields.iter().map(|field| &field.attrs).collect(),
        Data::Enum(data) => data.variants.iter().map(|variant| &variant.attrs).collect(),
        _ => Vec::new(),
    };
    lists.into_iter().flatten()
}
