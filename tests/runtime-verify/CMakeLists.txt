indexlint_test(runtime-verify
  SOURCES BoundsTest.cpp CollisionTest.cpp Harness.cpp LanguageTest.cpp LaunchTest.cpp
          MemoryModelTest.cpp OrderTest.cpp PtxTest.cpp ReproTest.cpp SafetyTest.cpp
          ScreenTest.cpp
  USES runtime-verify)
