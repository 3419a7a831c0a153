#include "subcat/censor.h"
#include "subcat/hindsight.h"
#include "workspace.h"

namespace subcat::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Action = Verdict::Action;
using Result = Timing::Result;

constexpr Box kPerson{100, 100, 40, 80};
constexpr Box kCar{300, 100, 80, 40};

// Both labels have an operating point of 0.5.
Model street() { return {{{.label = "person"}, {.label = "car"}}}; }
Detection person(const Box& box, float confidence = 0.9F) {
  return {.label = "person", .confidence = confidence, .box = box};
}

TEST(Cover, HidesAcceptedAndTrackedBoxesWithMarginsHoweverLarge) {
  Cover cover;
  cover.add(street(), {{person(kPerson)}, {person({0, 0, 600, 400}, 0.6F)}});
  cover.add(std::array{person(kCar, 0.1F)});
  EXPECT_THAT(cover.areas(640, 480, 0.25),
              ElementsAre(Box{90, 80, 60, 120}, Box{0, 0, 640, 480}, Box{280, 90, 120, 60}));
}

TEST(Cover, SpendsAQuarterOfThePictureOnTheLikeliestWeakBoxes) {
  Detections found{{}, {person({0, 0, 300, 400}, 0.4F)}};
  for (int i = 0; i < 8; ++i)
    found.weak.push_back(
        person({static_cast<float>(50 * i), 0, 50, 200}, 0.2F + 0.01F * static_cast<float>(i)));
  Cover cover;
  cover.add(street(), found);
  EXPECT_THAT(cover.areas(400, 400, 0), ElementsAre(Box{350, 0, 50, 200}, Box{300, 0, 50, 200},
                                                    Box{250, 0, 50, 200}, Box{200, 0, 50, 200}));
}

class Censoring : public testing::Test {
 protected:
  Report report(const Timing& timing, uint64_t source = 1) const {
    Report result{source, search, std::make_shared<Model>(street()), timing};
    if (timing.has_result())
      result.detections.accepted = {person(kPerson), {.label = "car", .label_id = 1, .box = kCar}};
    return result;
  }
  Verdict judge(const std::vector<Report>& reports, double time = 0, const std::string& loss = {}) {
    return censor.judge(reports, 640, 480, time, options, loss);
  }
  static std::shared_ptr<Search> new_search() {
    auto made = std::make_shared<Search>();
    made->labels = street().labels();
    return made;
  }

  static constexpr Timing kOwn{Result::kOwn};
  std::shared_ptr<Search> search = new_search();
  CensorOptions options{.labels = {"person"}, .margin = 0};
  Censor censor;
};

TEST_F(Censoring, PassesAFrameWithItsOwnResultAndNoOther) {
  const Verdict verdict = judge({report(kOwn)});
  EXPECT_EQ(verdict.action, Action::kPass);
  EXPECT_THAT(verdict.areas, ElementsAre(kPerson));
  EXPECT_EQ(judge({report({})}).action, Action::kDrop);
  const Verdict mixed = judge({report(kOwn), report({}, 2)});
  EXPECT_EQ(mixed.action, Action::kDrop);
  EXPECT_THAT(mixed.warning, HasSubstr("analyse different ones"));
}

TEST_F(Censoring, OldBoxesGrowUntilTheyExpire) {
  options.max_age = 200;
  EXPECT_EQ(judge({report({})}).action, Action::kDrop);
  judge({report(kOwn)});
  const Box grown = judge({report({})}, 0.1).areas.at(0);
  EXPECT_EQ(share_inside(kPerson, grown), 1);
  EXPECT_GT(grown.width, kPerson.width + 10);
  EXPECT_EQ(judge({report({})}, 0.3).action, Action::kDrop);
}

TEST_F(Censoring, AHeldPictureLeavesOnlyWithItsOwnResultAndUnderThePresentLabels) {
  EXPECT_TRUE(judge({report({.frame_serial = 5, .awaited = true})}).hold);
  EXPECT_FALSE(judge({report({.frame_serial = 6})}).hold);
  EXPECT_EQ(judge({report({Result::kLate, 0.3, 4, 7})}).action, Action::kDrop);
  options.labels = {"car"};
  const Report late = report({Result::kLate, 0.3, 5, 8});
  const Verdict verdict = judge({late});
  EXPECT_EQ(verdict.action, Action::kPassHeld);
  EXPECT_THAT(verdict.areas, ElementsAre(kCar));
  EXPECT_EQ(judge({late}).action, Action::kDrop);
}

TEST_F(Censoring, NothingPassesOnResultsOfAWithdrawnSearch) {
  options.max_age = 1000;
  const Report queued = report(kOwn);
  judge({queued});
  search->withdrawn = true;
  search = new_search();
  EXPECT_EQ(judge({queued}).action, Action::kDrop);
  EXPECT_EQ(judge({report({})}, 0.1).action, Action::kDrop);
  EXPECT_EQ(judge({report(kOwn)}, 0.2).action, Action::kPass);
}

TEST_F(Censoring, AFlawBlacksOutAndAMissingDetectorFails) {
  Report flawed = report(kOwn, 2);
  flawed.flaw = "it was flipped";
  const Verdict verdict = judge({report(kOwn), flawed});
  EXPECT_EQ(verdict.action, Action::kBlackOut);
  EXPECT_THAT(verdict.warning, HasSubstr("it was flipped"));
  EXPECT_THAT(judge({report(kOwn)}, 0, "one was dropped").warning, IsEmpty());
  options.labels = {"face"};
  EXPECT_THAT(error_of([&] { judge({report(kOwn)}); }), HasSubstr("looks for \"face\""));
  options.labels.clear();
  EXPECT_EQ(error_of([&] { judge({report(kOwn)}, 0, "one was dropped"); }), "one was dropped");
}

TEST(Hindsight, CoversAMovingObjectBeforeBetweenAndAfterItsSightings) {
  const auto place = [](int frame) { return Box{static_cast<float>(10 * frame), 50, 40, 40}; };
  Hindsight hindsight;
  for (const int frame : {20, 21, 22, 23, 30, 31, 32})
    hindsight.add(std::array{Detection{.box = place(frame), .track = 1}}, frame / 25.0);
  for (int frame = 0; frame < 60; ++frame) {
    const std::vector<Detection> missed = hindsight.missed_at(frame / 25.0);
    const bool sighted = (frame >= 20 && frame <= 23) || (frame >= 30 && frame <= 32);
    if (sighted || frame < 4 || frame > 48) {
      EXPECT_TRUE(missed.empty()) << frame;
    } else if (frame > 5 && frame < 47) {
      EXPECT_GT(share_inside(place(frame), missed.at(0).box), 0.99) << frame;
    }
  }
}

TEST(Heads, AreGuessedOnlyForPeopleWithoutAFace) {
  const std::array people = {Detection{.box = {0, 0, 40, 120}}, Detection{.box = {100, 0, 40, 120}}};
  const auto heads = heads_without_faces(people, std::array{Detection{.box = {112, 4, 14, 18}}});
  ASSERT_EQ(heads.size(), 1);
  EXPECT_EQ(share_inside({12, 0, 16, 20}, heads[0].box), 1);
  EXPECT_LT(heads[0].box.height, 30);
}

}  // namespace
}  // namespace subcat::test
