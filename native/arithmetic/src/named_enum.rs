//! Enums whose values have names in requests and answers.

/// Declares an enum with `ALL`, `name`, `Display`, and a `FromStr` whose error lists the names.
#[macro_export]
macro_rules! named_enum {
    ($(#[$doc:meta])* $type:ident as $field:literal {
        $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $type {
            $($(#[$variant_doc])* $variant,)+
        }

        impl $type {
            /// Every value.
            pub const ALL: [Self; [$($name),+].len()] = [$(Self::$variant),+];

            /// The name in requests and answers.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(name: &str) -> Result<Self, String> {
                let known = Self::ALL.into_iter().find(|value| value.name() == name);
                known.ok_or_else(|| format!("{} must be one of {}", $field, [$($name),+].join(", ")))
            }
        }
    };
}
