//! The routes' part of the OpenAPI document, made from the tables that the readers follow.
//!
//! A request that fits its schema fails as a whole only for a shared point that is no point of its
//! group, or for a limit. One that does not fit is refused, as a whole or in the item at fault.

mod forms;
mod patterns;
mod rules;

use serde_json::{Map, Value, json};

use crate::choices;
use crate::schema::{Field, Kind, Message, Place, RPCS, Rpc};

/// `operations`, by route name and with no errors among their responses, and `schemas`.
pub fn describe() -> Value {
    let mut schemas = forms::schemas();
    let routes = RPCS.iter().filter(|rpc| rpc.path.is_some());
    let operations: Map<_, _> =
        routes.map(|rpc| (rpc.name.into(), operation(rpc, &mut schemas))).collect();
    json!({"operations": operations, "schemas": schemas})
}

fn operation(rpc: &Rpc, schemas: &mut Map<String, Value>) -> Value {
    let content = |schema| json!({"application/json": {"schema": schema}});
    let reply = content(add_message(rpc.reply, false, schemas));
    let mut operation = json!({
        "operationId": rpc.name,
        "summary": rpc.comment.trim_end_matches('.'),
        "responses": {"200": {"description": "The answer", "content": reply}},
    });
    let (mut body, mut parameters) = (Vec::new(), Vec::new());
    for field in rpc.request.fields {
        let name = field.name;
        match rpc.place(field) {
            Place::Body => body.push(field),
            Place::Path => parameters.push(
                json!({"name": name, "in": "path", "required": true, "schema": forms::name()}),
            ),
            Place::Query => {
                let schema = described(value_schema(field, true, schemas), field, true);
                parameters.push(json!({"name": name, "in": "query", "schema": schema}));
            }
        }
    }
    if !parameters.is_empty() {
        operation["parameters"] = parameters.into();
    }
    if rpc.has_body() {
        let mut schema = object(rpc.request, &body, true, schemas);
        // Client generators would try to make types of rules under `allOf`, but pass over these.
        let rules = rules::of(rpc.request);
        if let Some(first) = body.iter().find(|field| field.mandatory).filter(|_| !rules.is_empty())
        {
            schema["dependentSchemas"] = json!({first.name: {"allOf": rules}});
        }
        schemas.insert(rpc.request.name.into(), schema);
        let body = content(forms::reference(rpc.request.name));
        operation["requestBody"] = json!({"required": true, "content": body});
    }
    operation
}

/// Adds a message's schema, and refers to it. One that requests use too keeps their form.
fn add_message(message: &Message, in_request: bool, schemas: &mut Map<String, Value>) -> Value {
    if in_request || !schemas.contains_key(message.name) {
        let fields: Vec<_> = message.fields.iter().collect();
        let schema = object(message, &fields, in_request, schemas);
        schemas.insert(message.name.into(), schema);
    }
    forms::reference(message.name)
}

fn object(
    message: &Message,
    fields: &[&Field],
    in_request: bool,
    schemas: &mut Map<String, Value>,
) -> Value {
    let property = |field: &&Field| {
        let mut schema = value_schema(field, in_request, schemas);
        if field.repeated {
            schema = json!({"type": "array", "items": schema});
            if field.minimum > 0 {
                schema["minItems"] = field.minimum.into();
            }
        } else if in_request && field.null_is_absent() && !field.mandatory {
            schema = forms::nullable(schema);
        }
        (field.name.into(), described(schema, field, in_request))
    };
    let properties: Map<_, _> = fields.iter().map(property).collect();
    let is_required = |field: &&&Field| match in_request {
        true => field.mandatory,
        false => !field.optional && !field.omit_empty,
    };
    let required: Vec<_> = fields.iter().filter(is_required).map(|field| field.name).collect();
    let mut schema = json!({"type": "object", "properties": properties});
    if in_request {
        schema["additionalProperties"] = false.into();
    }
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    if !message.comment.is_empty() {
        schema["description"] = message.comment.into();
    }
    schema
}

fn value_schema(field: &Field, in_request: bool, schemas: &mut Map<String, Value>) -> Value {
    match field.kind {
        Kind::Message(message) => add_message(message, in_request, schemas),
        Kind::Flag => json!({"type": "boolean"}),
        Kind::Count => match field.maximum {
            Some(most) => json!({"type": "integer", "minimum": field.minimum, "maximum": most}),
            None => json!({"type": "integer", "minimum": field.minimum}),
        },
        Kind::Text if field.minimum > 0 => json!({"type": "string", "minLength": field.minimum}),
        Kind::Text | Kind::Bytes => json!({"type": "string"}),
        Kind::Choice => {
            let names = choices::names(field.name, None);
            json!({"type": "string", "pattern": patterns::choice(field.name, &names), "examples": names})
        }
        Kind::Point => forms::reference("Point"),
        Kind::Scalar => forms::reference("Number"),
        Kind::SnarkjsKey => forms::reference("SnarkjsKey"),
        Kind::SnarkjsProof => forms::reference("SnarkjsProof"),
        Kind::SnarkjsPublic => {
            json!({"type": ["array", "null"], "items": forms::reference("Number")})
        }
    }
}

/// Adds the field's comment, which an option may leave to the first request, and its choices.
fn described(mut schema: Value, field: &Field, in_request: bool) -> Value {
    let is_same = |first: &&Field| (first.name, first.number) == (field.name, field.number);
    let first = RPCS[0].request.fields.iter().find(is_same).filter(|_| in_request);
    let mut text = String::from(match (field.comment, first) {
        ("", Some(first)) => first.comment,
        (comment, _) => comment,
    });
    if matches!(field.kind, Kind::Choice) {
        text += &format!(" The names are `{}`.", choices::names(field.name, None).join("`, `"));
    }
    if !text.is_empty() {
        schema["description"] = text.trim_start().into();
    }
    schema
}
