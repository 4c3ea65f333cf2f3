indexlint_test(frontend
  SOURCES AstTest.cpp CompilerFlagsTest.cpp ParseTest.cpp PrecompileTest.cpp ProjectTest.cpp
          ScratchProject.cpp SourceTextTest.cpp
  USES frontend)
