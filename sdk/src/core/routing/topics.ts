import { wordRoot } from "../text/english.ts";
import { lazy } from "../text/memo.ts";

/** Words that point to the same kind of tool. A semicolon ends each topic. */
const TOPICS = `
  weather forecast temperature rain snow humidity wind sunny cloudy storm umbrella celsius fahrenheit precipitation;
  climate pollution emission carbon smog environmental sustainable ecology;
  travel trip vacation holiday itinerary tourist tourism destination sightseeing tour attraction getaway abroad journey landmark;
  flight airline airport plane airplane airfare fly layover baggage aviation;
  hotel accommodation lodging hostel motel resort room suite inn;
  car vehicle automobile automotive dealership sedan suv truck mileage fuel gasoline petrol;
  taxi cab ride rideshare chauffeur;
  train rail railway bus subway metro transit tram commute transport transportation;
  map route navigation directions distance gps coordinates latitude longitude nearby traffic;
  restaurant dining dine eat cuisine dinner lunch breakfast brunch cafe eatery food takeout;
  recipe cook ingredient bake meal dish food kitchen grocery dessert vegan vegetarian;
  nutrition diet calorie protein carbohydrate vitamin;
  drink beverage coffee tea wine beer cocktail juice;
  fitness workout exercise gym muscle yoga cardio jogging;
  health medical doctor physician symptom disease illness patient clinic clinical hospital medicine medication drug diagnosis treatment dentist;
  therapist therapy psychologist psychiatrist counselor anxiety meditation mental;
  shop shopping product buy purchase retail retailer ecommerce cart merchandise seller marketplace;
  discount coupon promo voucher bargain deal sale cheap;
  price cost fee expensive cheap affordable budget;
  clothing clothes fashion outfit dress shirt shoe jacket wear apparel wardrobe;
  beauty cosmetic makeup skincare salon haircut hair stylist;
  gift birthday anniversary wedding christmas;
  electronics laptop smartphone tablet headphones gadget computer camera;
  stock invest investor portfolio dividend equity ticker nasdaq etf trading shareholder earnings finance financial market;
  crypto cryptocurrency bitcoin ethereum blockchain nft defi coin;
  currency dollar euro yen rupee usd eur gbp forex exchange;
  bank money pay deposit withdraw transaction balance funds savings wallet cash;
  loan mortgage credit debt borrow lender repayment;
  invoice bill receipt expense accounting bookkeeping tax payroll;
  economy economic gdp inflation unemployment recession;
  business company corporate startup enterprise firm industry competitor revenue profit;
  marketing advertising advertisement ad campaign seo keyword brand promotion;
  house apartment property rent rental estate realtor bedroom condo landlord tenant home;
  job career resume cv hire recruit employer employment vacancy interview salary internship;
  law legal lawyer attorney court lawsuit statute legislation regulation contract judge crime;
  politics political government election vote senate congress parliament president;
  news headline journalism newspaper press article breaking;
  music song album playlist singer band lyrics melody chord guitar piano jazz artist;
  podcast episode audio listen radio;
  movie cinema actor actress theater showtime tv television comedy thriller documentary watch;
  video youtube clip footage subtitle transcript vlog;
  image photograph photography graphic illustration drawing logo wallpaper portrait;
  art painting museum gallery artwork artist sculpture exhibition;
  novel author literature fiction ebook book poem poetry story;
  game gaming puzzle chess trivia player gamer sudoku crossword;
  sport football soccer basketball baseball tennis hockey cricket golf league tournament championship athlete;
  concert festival event ticket venue gig;
  joke meme funny humor laugh;
  horoscope astrology zodiac tarot;
  course education learn lesson tutor teach student school university college curriculum study exam quiz flashcard;
  research paper academic scholar journal publication citation scientific thesis literature bibliography;
  translate language english spanish french german chinese japanese vocabulary pronunciation;
  dictionary definition synonym thesaurus spelling grammar;
  write essay draft rewrite paraphrase proofread blog copywriting;
  summary recap overview synopsis condense digest;
  document pdf file spreadsheet docx csv attachment;
  chart graph diagram plot visualize histogram flowchart;
  math equation algebra calculus arithmetic integral derivative polynomial formula;
  geometry triangle circle rectangle radius perimeter circumference angle;
  statistics probability median variance deviation regression correlation average;
  physics velocity acceleration mass gravity momentum friction;
  chemistry chemical molecule atom compound reaction;
  biology gene dna genetic protein organism species;
  astronomy planet galaxy telescope orbit nasa astronaut satellite moon mars space;
  earthquake seismic tsunami volcano disaster wildfire flood;
  history historical ancient century war battle empire dynasty;
  religion religious bible prayer church scripture;
  animal pet dog cat bird wildlife;
  plant garden flower crop soil farm;
  calendar meeting appointment agenda schedule;
  reminder remind alarm timer wake;
  todo task checklist chore productivity habit;
  note notebook memo jot remember;
  email inbox newsletter sender;
  message sms chat text conversation;
  social tweet twitter instagram facebook follower hashtag;
  web website webpage url site internet link browser online domain html;
  code programming developer software script debug bug compile python javascript;
  git repository commit branch merge github;
  database sql schema postgres mysql;
  server cluster container kubernetes docker deploy host infrastructure;
  network dns ip firewall router wifi vpn;
  monitor metric alert uptime outage latency incident;
  security vulnerability malware phishing breach hack threat;
  password login authentication credential signin;
  ship deliver package parcel courier freight postage;
  inventory warehouse supplier restock;
  survey poll questionnaire feedback review rating opinion;
  charity donate nonprofit volunteer fundraising;
  thermostat lamp appliance heating lighting`;

const topicsByRoot = lazy(() => {
  const topics = new Map<string, number[]>();
  TOPICS.split(";").forEach((words, topic) => {
    for (const root of new Set(words.trim().split(/\s+/).map(wordRoot)))
      topics.set(root, [...(topics.get(root) ?? []), topic]);
  });
  return topics;
});

const NO_TOPICS: readonly number[] = [];

/** A topic is known by its place in the table. */
export function topicsOf(root: string): readonly number[] {
  return topicsByRoot().get(root) ?? NO_TOPICS;
}
