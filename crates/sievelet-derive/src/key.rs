use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Result};

use crate::input::{Body, implement};
use crate::transparent::is_transparent;

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let key = quote!(::sievelet::Key);
    let width = quote!(const WIDTH: ::core::option::Option<usize>);
    let form = quote!(const __FORM: ::sievelet::__derive::KeyForm);
    let write = quote! {
        #[inline(always)]
        fn write_key(&self, __sink: &mut impl ::sievelet::Sink)
    };
    let body = Body::of(input)?;
    let is_transparent = is_transparent(input, &body)?;
    Ok(match body {
        Body::Struct(body) if is_transparent => {
            let (types, fields) = (body.fields.iter().map(|field| &field.ty), body.references());
            let (inner, field) = (quote!(<#(#types)* as #key>), quote!(#(#fields)*));
            let items = quote! {
                #width = #inner::WIDTH;
                const __FRAMED: bool = #inner::__FRAMED;
                #form = #inner::__FORM;
                #write { #inner::write_key(#field, __sink) }
                #[inline(always)]
                fn __digest(
                    &self,
                    __seed: ::sievelet::__derive::Seed,
                    __two_lanes: bool,
                ) -> ::sievelet::__derive::Digest {
                    #inner::__digest(#field, __seed, __two_lanes)
                }
            };
            implement(input, &key, &items)
        }
        Body::Struct(body) => {
            let types: Vec<_> = body.fields.iter().map(|field| &field.ty).collect();
            let fields = body.references();
            let own_form = match types[..] {
                [only] => quote!(of_only_field::<#only>()),
                _ => quote!(Other),
            };
            let items = quote! {
                #width = ::sievelet::__derive::total_width(&[#(<#types as #key>::WIDTH),*]);
                #form = ::sievelet::__derive::KeyForm::#own_form;
                #write { #(::sievelet::Sink::field(__sink, #fields);)* }
            };
            implement(input, &key, &items)
        }
        Body::Enum(body) => {
            let (integer, discriminant) = (&body.integer, body.discriminant());
            let items = quote! {
                #width = <#integer as #key>::WIDTH;
                const __FRAMED: bool = false;
                #form = <#integer as #key>::__FORM;
                #write { #key::write_key(&#discriminant, __sink) }
            };
            [implement(input, &key, &items), body.range_check()]
                .into_iter()
                .collect()
        }
    })
}
