indexlint_test(prover SOURCES ArithmeticTest.cpp SoundnessTest.cpp USES prover)
