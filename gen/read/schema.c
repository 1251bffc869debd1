#include "read/schema.h"

#include "support/text.h"

/* In the order of their enums. */
static const char *const maths[] = {"exact", "fast", NULL};
static const char *const flags[] = {"false", "true", NULL};
static const char *const orders[] = {"j", "-j", "i", "-i", "plane", "-plane", NULL};
static const char *const layouts[] = {"pitched", "dense", "jagged", NULL};
static const char *const borders[] = {"clamp", "wrap", "mirror", "reflect", NULL};

const char *synonyms_of_choice(const char *choice)
{
    static const char *const synonyms[][2] = {
        {"false", "no off 0"},
        {"true", "yes on 1"},
        {"exact", "precise strict ieee"},
        {"fast", "approximate approx"},
        {"j", "+j x right row rows"},
        {"-j", "-x left"},
        {"i", "+i y down column columns"},
        {"-i", "-y up"},
        {"plane", "+plane planes z depth"},
        {"-plane", "-planes -z"},
        {"pitched", "padded strided aligned"},
        {"dense", "contiguous packed linear flat row_major"},
        {"jagged", "ragged csr nested varlen variable"},
        {"clamp", "replicate edge nearest clamp_to_edge"},
        {"wrap", "periodic circular repeat"},
        {"mirror", "reflect_101 reflect101"},
        {"reflect", "symmetric"},
    };
    for (int k = 0; k < COUNT_OF(synonyms); k++)
        if (equal(choice, synonyms[k][0]))
            return synonyms[k][1];
    return "";
}

// clang-format off
#define DOC_KEY \
    {"doc", FORM_TEXT, false, "Text for the generated header.", "doc: Adds two images.", \
     "description comment docs help", NULL}
#define MATH_KEY \
    {"math", FORM_CHOICE, false, \
     "exact gives the same bits on GPU and CPU; fast allows fused and approximate arithmetic.", \
     "math: fast", "fast fast_math fastmath precision", maths}
#define TYPE_KEY(form, description) \
    {"type", form, true, description, "type: float32", \
     "dtype datatype data_type element element_type elem ctype format", NULL}
#define CHANNELS_KEY \
    {"channels", FORM_CHANNELS, false, "The number of interleaved components.", "channels: 3", \
     "components nchannels", NULL}
// clang-format on

static const Key spec_keys[SPEC_KEYS] = {
    {"name", FORM_NAME, false,
     "The prefix of the generated symbols. The default is the file's stem.", "name: blend",
     "module prefix namespace title", NULL},
    DOC_KEY,
    {"types", FORM_TYPES, false, "Names that each stand for any type of a list.",
     "types:\n      T: [float, half]", "type dtypes templates generics", NULL},
    {"constants", FORM_CONSTANTS, false, "Numbers and tables that never change, by name.",
     "constants:\n      R: 2", "constant const consts defines tables", NULL},
    {"arrays", FORM_ARRAYS, true, "The arrays, by name.",
     "arrays:\n      a: {type: float, rows: H, cols: W}",
     "array buffers tensors matrices inputs outputs images data variables", NULL},
    {"params", FORM_PARAMS, false, "Values passed at each call, by name.",
     "params:\n      alpha: float", "parameters param scalars args arguments uniforms", NULL},
    {"functions", FORM_FUNCTIONS, false,
     "Functions that ops can call, each under its name and parameters.",
     "functions:\n      square(x): x * x", "function funcs defs helpers macros", NULL},
    {"ops", FORM_OPS, false, "The operations, by name.", "ops:\n      add: c = a + b",
     "operations operation op kernels kernel", NULL},
    MATH_KEY,
};

static const Key array_keys[ARRAY_KEYS] = {
    TYPE_KEY(FORM_TYPE, "The element type."),
    {"planes", FORM_SIZE, false, "How many 2D arrays are stacked in a batch or a volume.",
     "planes: B", "depth batch batches batch_size slices layers frames plane", NULL},
    {"rows", FORM_SIZE_OR_LENGTHS, true,
     "A whole number, a name set at run time, or arithmetic on those. For jagged planes, the name "
     "or list of their lengths.",
     "rows: H, cols: W", "height h nrows n_rows num_rows row shape size dims dimensions", NULL},
    {"cols", FORM_SIZE_OR_LENGTHS, true,
     "As rows. For a jagged array, the name or list of its row lengths.", "rows: H, cols: W",
     "width w columns ncols n_cols num_cols col length lengths len row_lengths", NULL},
    {"layout", FORM_CHOICE, false, "How the array is allocated. The default is pitched.",
     "layout: pitched", "pitched jagged dense ragged pitch padded storage kind", layouts},
    {"border", FORM_BORDER, false, "What a read outside the array gives.", "border: clamp",
     "boundary edge edges padding pad border_mode", borders},
    CHANNELS_KEY,
    {"temporary", FORM_FLAG, false,
     "Whether it lasts for one call only, so that no caller passes it.", "temporary: true",
     "temp tmp scratch local internal private intermediate", flags},
    {"gradient", FORM_NAME, false,
     "The array whose gradient this is, and whose type and sizes it has.", "gradient: x",
     "grad gradient_of grad_of adjoint", NULL},
    DOC_KEY,
};

/* By Dimension. */
static const Key border_keys[] = {
    {"rows", FORM_CHOICE_OR_NUMBER, false, "What a read above or below the array gives.",
     "rows: clamp", "row i y height vertical", borders},
    {"cols", FORM_CHOICE_OR_NUMBER, false, "What a read beside the array gives.", "cols: wrap",
     "col columns j x width horizontal", borders},
    {"planes", FORM_CHOICE_OR_NUMBER, false, "What a read before or after the planes gives.",
     "planes: 0", "plane z depth batch", borders},
};

static const Key param_keys[PARAM_KEYS] = {
    TYPE_KEY(FORM_PARAM_TYPE, "A type, with up to two dimensions, as in float[2][3]."),
    CHANNELS_KEY,
    DOC_KEY,
};

static const Key op_keys[OP_KEYS] = {
    {"do", FORM_TEXT, true, "Statements, separated by new lines or semicolons.", "do: c = a + b",
     "expr expression code body run kernel statements formula op", NULL},
    {"along", FORM_CHOICE, false,
     "The order in which a recurrence visits the columns, rows or planes.", "along: j",
     "axis direction order scan", orders},
    {"keep", FORM_TEXT, false,
     "A condition. Only the elements that meet it are stored, side by side.", "keep: x > 0",
     "filter where if when select mask cut", NULL},
    {"most", FORM_SIZE, false,
     "A number or a param. A filter keeps only the first so many in each row of its targets.",
     "most: 2000", "limit max maximum capacity count", NULL},
    {"over", FORM_NAME, false, "The array whose shape indexed stores or a filter range over.",
     "over: a", "range domain shape for foreach", NULL},
    {"backward", FORM_NAME, false, "The op that gives the gradients of this one's inputs.",
     "backward: softmax_back", "back grad gradient vjp adjoint derivative", NULL},
    DOC_KEY,
    MATH_KEY,
};

const Section spec_section = {
    "spec", "a spec",
    "arrays:\n      a: {type: float, rows: H, cols: W}\n    ops:\n      twice: a = 2 * a",
    spec_keys, SPEC_KEYS};
const Section array_section = {"array", "an array", "a: {type: float, rows: H, cols: W}",
                               array_keys, ARRAY_KEYS};
const Section border_section = {"border", "a border", "border: {rows: clamp, cols: wrap}",
                                border_keys, COUNT_OF(border_keys)};
const Section param_section = {"param", "a param", "alpha: float", param_keys, PARAM_KEYS};
const Section op_section = {"op", "an op", "add: c = a + b", op_keys, OP_KEYS};
