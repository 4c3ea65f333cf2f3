"""The rows that users add to the library table."""

from tests.scratch import ScratchTest

KERNEL = "__global__ void fill(float *out) { out[threadIdx.x] = 1; }\n"
POOL = "namespace memory { struct Pool { void *take(size_t bytes); }; }\n"
CONTAINER = """\
template <class T> struct DeviceArray {
  explicit DeviceArray(size_t length);
  T *data();
  size_t size() const;
  void *hidden[2];
};
"""


class LibraryTest(ScratchTest):
    def configure(self, *rows):
        self.write(".cuda-index-lint.yaml", "library:\n" + "".join(f"  {row}\n" for row in rows))

    def program(self, declarations, body):
        self.write("a.cu", f"{KERNEL}{declarations}int main(int argc, char **) {{ {body} }}\n")

    def rules(self):
        return [finding["rule"] for finding in self.findings("a.cu")]

    def test_an_allocator_gives_its_buffer_a_size(self):
        self.program(POOL, "memory::Pool pool; fill<<<1, 33>>>((float *)pool.take(128));")
        self.assertEqual(self.rules(), [])
        self.configure("Pool::take: return allocate(bytes)")
        self.assertEqual(self.rules(), ["missing-guard"])
        self.configure("Pool::take: return allocate(bytes + 4)")
        self.assertIn("1 proved", self.lint("a.cu").err + self.lint("a.cu").out)

    def test_an_allocator_may_answer_through_a_pointer(self):
        declaration = "template <class T> void reserve(T **, int);\n"
        self.program(declaration, "float *out; reserve(&out, 32); fill<<<1, 33>>>(out);")
        self.configure('reserve: "*$0 = allocate($1 * sizeof(T))"')
        self.assertEqual(self.rules(), ["missing-guard"])

    def test_a_check_is_believed(self):
        body = "float *out; cudaMalloc(&out, 128); expect(argc <= 32); fill<<<1, argc>>>(out);"
        self.program("void expect(bool);\n", body)
        self.assertNotEqual(self.rules(), [])
        self.configure("expect: require($0)")
        self.assertEqual(self.rules(), [])

    def test_a_container_keeps_its_buffer_and_length(self):
        self.configure(
            "DeviceArray::DeviceArray: [pointer(this) = allocate($0 * sizeof(T)), count(this) = $0]",
            "DeviceArray::data: return pointer(this)",
            "DeviceArray::size: return count(this)",
        )
        for extra, rules in ((0, []), (1, ["missing-guard"])):
            launch = f"fill<<<1, cells.size() + {extra}>>>(cells.data());"
            self.program(CONTAINER, f"DeviceArray<float> cells(32); {launch}")
            self.assertEqual(self.rules(), rules)

    def test_a_mistake_in_a_row_names_its_line(self):
        self.program(POOL, "memory::Pool pool; fill<<<1, 1>>>((float *)pool.take(128));")
        self.configure("other: abort()", "Pool::take: return allocate(bytes")
        self.assertRegex(self.lint("a.cu", status=2).err, r"\.yaml:3:\d+: .*expected '\)'")
        self.configure("other: abort()", "Pool::take: return allocate(size)")
        self.assertRegex(self.lint("a.cu", status=2).err, r"\.yaml:3\b.* no parameter.* 'size'")
