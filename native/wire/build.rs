//! Compiles `openapi/pairingd.proto` into prost's structs and into the tables of `src/schema.rs`.

use std::{collections::HashMap, env, error::Error, fs, path::Path};

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use protox::prost_reflect::{
    DynamicMessage, FieldDescriptor, FileDescriptor, Kind, MessageDescriptor, MethodDescriptor,
    Value,
};

const FOLDER: &str = "../../openapi";
const FILE: &str = "pairingd.proto";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}/{FILE}");
    let mut compiler = protox::Compiler::new([FOLDER])?;
    compiler.include_source_info(true).open_file(FILE)?;
    prost_build::Config::new().skip_debug(["."]).compile_fds(compiler.file_descriptor_set())?;

    let file = compiler.descriptor_pool().get_file_by_name(FILE).ok_or("the file is missing")?;
    let tables = Tables::new(file);
    let messages: String = tables.file.messages().map(|message| tables.message(&message)).collect();
    let mut rpcs = String::new();
    for service in tables.file.services() {
        rpcs.extend(service.methods().map(|method| tables.rpc(&method)));
    }
    let code = format!("{messages}pub static RPCS: &[Rpc] = &[{rpcs}];");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("tables.rs"), code)?)
}

struct Tables {
    file: FileDescriptor,
    comments: HashMap<Vec<i32>, String>,
}

impl Tables {
    fn new(file: FileDescriptor) -> Self {
        let source = file.file_descriptor_proto().source_code_info.iter();
        let comments = source.flat_map(|source| &source.location).filter_map(|place| {
            let words: Vec<&str> = place.leading_comments.as_ref()?.split_whitespace().collect();
            Some((place.path.clone(), words.join(" ")))
        });
        Self { comments: comments.collect(), file }
    }

    fn comment(&self, path: &[i32]) -> &str {
        self.comments.get(path).map_or("", String::as_str)
    }

    fn option(&self, options: DynamicMessage, name: &str) -> Option<Value> {
        let name = format!("{}.{name}", self.file.package_name());
        let extension = self.file.parent_pool().get_extension_by_name(&name).expect("declared");
        options.has_extension(&extension).then(|| options.get_extension(&extension).into_owned())
    }

    fn message(&self, message: &MessageDescriptor) -> String {
        let mut fields: Vec<_> = message.fields().collect();
        fields.sort_by_key(|field| field.path().to_vec());
        format!(
            "#[allow(dead_code)] static {}: Message = \
             Message {{ name: {:?}, comment: {:?}, fields: &[{}] }};\n",
            message.name().to_shouty_snake_case(),
            message.name(),
            self.comment(message.path()),
            fields.iter().map(|field| self.field(field)).collect::<String>(),
        )
    }

    fn field(&self, field: &FieldDescriptor) -> String {
        let option = |name| self.option(field.options(), name);
        let flag = |name| option(name).and_then(|value| value.as_bool()).unwrap_or(false);
        let number = |name| option(name).and_then(|value| value.as_u64());
        let form = option("form").and_then(|value| value.as_enum_number()).filter(|&n| n != 0);
        let kind = match (form, field.kind()) {
            (Some(form), _) => {
                let forms = self.file.enums().find(|e| e.name() == "Form").expect("declared");
                forms.get_value(form).expect("a form").name().to_upper_camel_case()
            }
            (None, Kind::Message(inner)) => {
                format!("Message(&{})", inner.name().to_shouty_snake_case())
            }
            (None, Kind::Uint32 | Kind::Uint64) => "Count".into(),
            (None, Kind::Bool) => "Flag".into(),
            (None, Kind::String) => "Text".into(),
            (None, Kind::Bytes) => "Bytes".into(),
            (None, other) => panic!("{}: {other:?} has no JSON form", field.full_name()),
        };
        format!(
            "Field {{ name: {:?}, number: {}, comment: {:?}, kind: Kind::{kind}, repeated: {}, \
             optional: {}, mandatory: {}, counted: {}, omit_empty: {}, minimum: {}, \
             maximum: {:?} }},\n",
            field.name(),
            field.number(),
            self.comment(field.path()),
            field.is_list(),
            field.supports_presence(),
            flag("mandatory"),
            flag("counted"),
            flag("omit_empty"),
            number("minimum").unwrap_or(0),
            number("maximum"),
        )
    }

    fn rpc(&self, method: &MethodDescriptor) -> String {
        let route = self.option(method.options(), "route").expect("each rpc has a route");
        let part = |name| {
            let value = route.as_message()?.get_field_by_name(name)?;
            value.as_str().filter(|text| !text.is_empty()).map(String::from)
        };
        let weight = |name| {
            let weight = route.as_message()?.get_field_by_name("weight")?;
            weight.as_message()?.get_field_by_name(name)?.as_u32()
        };
        format!(
            "Rpc {{ name: {:?}, method: {:?}, path: {:?}, service: {:?}, rpc: {:?}, \
             streaming: {}, comment: {:?}, request: &{}, reply: &{}, \
             weight: Weight {{ fixed: {}, per: {} }} }},\n",
            part("name").expect("each route has a name"),
            part("method"),
            part("path"),
            method.parent_service().full_name(),
            method.name(),
            method.is_client_streaming(),
            self.comment(method.path()),
            method.input().name().to_shouty_snake_case(),
            method.output().name().to_shouty_snake_case(),
            weight("fixed").unwrap_or(0),
            weight("per").unwrap_or(0).max(1),
        )
    }
}
